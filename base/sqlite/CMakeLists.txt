akin_folder(PUBLIC SQLite::SQLite3)
