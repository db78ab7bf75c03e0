create table customers (id int primary key, full_name varchar(40));
insert into customers values (1, 'Ada');
create table notes (id int primary key, text varchar(40), updated_at timestamp default now());
