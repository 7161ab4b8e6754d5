create table agent (id bigint auto_increment primary key, name varchar(40) not null, password_hash varchar(60) not null, permissions varchar(200) not null);
create table ticket (id bigint auto_increment primary key, title varchar(80) not null, priority int not null, reporter_id bigint not null, closed boolean not null);
