package com.example.mappings.api;

public interface Paths {

    int VERSION = 1 + 1;
    String API = "/api/v" + VERSION;

    final class Books {
        public static final String ALL = API + '/' + "books";
        public static final String ONE = "/{id:\\d+}";
    }
}
