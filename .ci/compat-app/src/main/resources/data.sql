insert into product (id, name) values (1, 'tea');
insert into book_entity (id, title, price, tags) values
    (1, 'Moby-Dick', 12.50, array['sea', 'whale']), (2, 'Typhoon', 4.00, array['sea']), (3, 'emma', 7.25, array['love']);
