akin_pytest(http_test .)
