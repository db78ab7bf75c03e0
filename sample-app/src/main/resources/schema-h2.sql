create table products (
    id         uuid default random_uuid() primary key,
    name       varchar not null,
    price      numeric(9, 2) not null,
    tags       varchar array default array[] not null,
    -- A poll finds a change by its time, and a delete by its mark.
    updated_at timestamp with time zone default current_timestamp on update current_timestamp not null,
    deleted    boolean default false not null
);

create table inventory (
    product_id uuid not null,
    store      varchar not null,
    units      integer not null,
    updated_at timestamp with time zone default current_timestamp on update current_timestamp not null,
    deleted    boolean default false not null,
    primary key (product_id, store)
);

create index on products (updated_at);
create index on inventory (updated_at);
