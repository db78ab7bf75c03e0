create table products (
    id         uuid default random_uuid() primary key,
    name       varchar not null,
    price      numeric(9, 2) not null,
    stock      integer default 0 not null,
    tags       varchar array default array[] not null,
    -- A poll finds a change by its time, and a delete by its mark.
    updated_at timestamp with time zone default current_timestamp on update current_timestamp not null,
    deleted    boolean default false not null
);

create index on products (updated_at);
