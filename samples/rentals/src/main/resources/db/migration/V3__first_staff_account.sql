-- Registration creates only customers. The README gives this account's first password.
insert into accounts (email, password_hash, full_name, role)
values ('staff@rentals.example', '$2a$10$7HkoAYn6zt.PcU32IsoCF.pBgVr1VwaxfDvYgKlwV8dnlkSnlBbju', 'Front Desk', 'STAFF');
