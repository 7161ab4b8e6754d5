package com.example.mappings;

import static com.example.mappings.api.Paths.Books.*;
import static org.springframework.http.MediaType.TEXT_PLAIN_VALUE;
import static org.springframework.web.bind.annotation.RequestMethod.PATCH;

import com.example.mappings.api.Paths;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.*;

@RestController
@RequestMapping(path = {ALL, "books/"}, headers = "X-Library", produces = MediaType.APPLICATION_JSON_VALUE)
class BookController {

    @GetMapping
    void list() {}

    @GetMapping(params = {"author", "!title"})
    void byAuthor(String author) {}

    @GetMapping(value = {ONE, "by-isbn/{isbn}"}, produces = TEXT_PLAIN_VALUE)
    void one() {}

    @RequestMapping(value = Paths.Books.ONE, method = {RequestMethod.PUT, PATCH}, consumes = MediaType.APPLICATION_FORM_URLENCODED_VALUE)
    void change() {}

    @RequestMapping("/")
    private void any() {}

    // @GetMapping("/retired")
    void retired() {}

    @org.springframework.web.bind.annotation.DeleteMapping(/* every one */ """
            /all""")
    void clear() {}
}
