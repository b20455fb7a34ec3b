subdir('sets')
subdir('thumb2')
subdir('values')
