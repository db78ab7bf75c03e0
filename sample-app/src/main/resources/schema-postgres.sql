create table if not exists products (
    id         uuid primary key default gen_random_uuid(),
    name       text not null,
    price      numeric(9, 2) not null,
    tags       text[] not null default '{}',
    updated_at timestamptz not null default now()
);

create table if not exists inventory (
    product_id uuid not null references products on delete cascade,
    store      text not null,
    units      integer not null,
    updated_at timestamptz not null default now(),
    primary key (product_id, store)
);

-- There is no "create publication if not exists".
do 'begin create publication colql_sample; exception when duplicate_object then null; end';
alter publication colql_sample set table products, inventory;
