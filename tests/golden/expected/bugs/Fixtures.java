package com.example.library.generated;

import java.nio.charset.StandardCharsets;

import com.example.library.Book;
import com.example.library.Reader;
import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.test.web.servlet.request.RequestPostProcessor;

/** The usual objects of the generated tests, and their helpers. */
public final class Fixtures {

    private Fixtures() {
    }

    public static Book aBook() {
        Book book = new Book();
        book.setId(761L);
        book.setTitle("Winter sale");
        return book;
    }

    public static Reader aReader() {
        return new Reader("alice", "old-password-hash", 3L);
    }

    /** Changes one field of the request's JSON body. Null leaves it out. */
    public static RequestPostProcessor jsonField(String path, Object value) {
        return request -> {
            DocumentContext body = JsonPath.parse(new String(request.getContentAsByteArray(), StandardCharsets.UTF_8));
            String changed = (value == null ? body.delete(path) : body.set(path, value)).jsonString();
            request.setContent(changed.getBytes(StandardCharsets.UTF_8));
            request.removeHeader("Content-Length");
            return request;
        };
    }

    public static Authentication signedIn(Object principal, String authority) {
        return new UsernamePasswordAuthenticationToken(principal, null,
                AuthorityUtils.createAuthorityList(authority));
    }

    /** Changes one parameter of the request. Null leaves it out. */
    public static RequestPostProcessor parameter(String name, String value) {
        return request -> {
            request.removeParameter(name);
            if (value != null) {
                request.setParameter(name, value);
            }
            return request;
        };
    }

    public static Book withBookId(Book book) {
        book.setId(761L);
        return book;
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:dtRSs FySZn:kDLiW ChaAK:OEOLW LMntd:ZYfNE ooQ7f:wWF1L AkC87:vBk4c
// Aj4qE:dfAOM 5qeQe:ZIVrH
