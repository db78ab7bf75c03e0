create table customers (id int primary key, FULL_NAME varchar(40));
insert into customers values (1, 'Ada'), (2, 'Grace');
