create table if not exists products (
    id         uuid primary key default gen_random_uuid(),
    name       text not null,
    price      numeric(9, 2) not null,
    stock      integer not null default 0,
    tags       text[] not null default '{}',
    updated_at timestamptz not null default now()
);

-- There is no "create publication if not exists".
do 'begin create publication colql_sample for table products; exception when duplicate_object then null; end';
