create table customers (id int primary key, full_name varchar(40));
insert into customers values (1, 'Ada');
