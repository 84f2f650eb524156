CREATE TABLE addresses (id integer PRIMARY KEY, address text NOT NULL);
COPY addresses FROM '/addresses.csv' (FORMAT csv, HEADER);
