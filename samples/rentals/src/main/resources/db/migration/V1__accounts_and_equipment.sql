create table accounts (
    id            uuid primary key default gen_random_uuid(),
    email         varchar(254) not null,
    password_hash varchar(100) not null,
    full_name     varchar(100) not null,
    phone         varchar(16),
    role          varchar(20)  not null check (role in ('CUSTOMER', 'STAFF'))
);

create unique index accounts_email on accounts (upper(email));

create table equipment (
    id         bigint generated always as identity primary key,
    sku        varchar(20)   not null,
    name       varchar(100)  not null,
    category   varchar(20)   not null,
    specs      jsonb         not null default '{}' check (jsonb_typeof(specs) = 'object'),
    daily_rate numeric(7, 2) not null check (daily_rate > 0),
    deposit    numeric(7, 2) not null check (deposit >= 0),
    stock      integer       not null check (stock > 0),
    retired    boolean       not null default false
);

-- The SKU of a retired item may be used again.
create unique index equipment_sku on equipment (sku) where not retired;
