akin_pytest(python_test .)
