subdir('thumb2')
