create table rentals (
    id           bigint generated always as identity primary key,
    customer_id  uuid           not null references accounts,
    equipment_id bigint         not null references equipment,
    quantity     integer        not null check (quantity > 0),
    start_date   date           not null,
    end_date     date           not null,
    price        numeric(12, 2) not null,
    deposit      numeric(12, 2) not null,
    damage_fee   numeric(12, 2) not null default 0,
    status       varchar(20)    not null,
    created_at   timestamptz    not null default now(),
    constraint rentals_period check (end_date >= start_date)
);

create index rentals_customer on rentals (customer_id, id desc);
create index rentals_open on rentals (equipment_id, start_date) where status in ('RESERVED', 'PAID', 'HANDED_OUT');

create table payments (
    id                 bigint generated always as identity primary key,
    rental_id          bigint         not null references rentals,
    kind               varchar(10)    not null check (kind in ('CHARGE', 'REFUND')),
    amount             numeric(12, 2) not null check (amount > 0),
    provider_reference text           not null,
    created_at         timestamptz    not null default now(),
    unique (rental_id, kind)
);
