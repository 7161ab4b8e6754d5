package com.example.library.generated;

import com.example.library.Book;
import com.example.library.Reader;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;

/** The usual objects of the generated tests, and their helpers. */
public final class Fixtures {

    private Fixtures() {
    }

    public static Reader aReader() {
        return new Reader("alice", "S3cret-pass!", 3L);
    }

    public static Authentication signedIn(Object principal, String authority) {
        return new UsernamePasswordAuthenticationToken(principal, null,
                AuthorityUtils.createAuthorityList(authority));
    }

    public static Book aBook() {
        Book book = new Book();
        book.setId(7L);
        book.setTitle("Winter sale");
        return book;
    }

    public static Book withBookId(Book book) {
        book.setId(7L);
        return book;
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:dtRSs FySZn:kDLiW ChaAK:PeBbC ooQ7f:9Ebib Aj4qE:zQrAs 5qeQe:ZIVrH
