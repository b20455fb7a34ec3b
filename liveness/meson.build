subdir('sets')
subdir('thumb2')
subdir('thumb2_meaning')
subdir('values')
