package com.example.club.generated;

import com.example.club.Member;

/** The usual objects of the generated tests, and their helpers. */
public final class Fixtures {

    private Fixtures() {
    }

    public static Member aMember() {
        Member member = new Member();
        member.setId(553L);
        member.setName("Alicia Miller");
        member.setEmail("alice@example.com");
        return member;
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:dtRSs FySZn:kDLiW anbqe:AJxmO
