CREATE TABLE members (id INTEGER PRIMARY KEY, name TEXT, phone TEXT, grade TEXT, password TEXT);

INSERT INTO members VALUES
  (1, '김민준', '010-1234-5678', 'G', 'open-sesame'),
  (2, '이서연', '010-2345-6789', 'S', 'swordfish');
