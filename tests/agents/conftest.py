import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.audit.commands import REPORT, autotest
from tests.llm.fixtures import home, server
from tests.llm.scripted_server import ScriptedServer, refuses, says

__all__ = ["home", "server"]

# No search finds a text by its digest, so both branches are left to the model.
VOUCHERS = f"""\
package com.example.shop.voucher;

import org.springframework.util.DigestUtils;
import org.springframework.web.bind.annotation.*;

@RestController
public class VoucherController {{
    public static int uses;

    @GetMapping("/products/vouchers/{{code}}")
    public String check(@PathVariable String code) {{
        String digest = DigestUtils.md5DigestAsHex(code.getBytes());
        if (digest.equals("{hashlib.md5(b"GOLD-7731").hexdigest()}")) {{
            return "gold";
        }}
        if (digest.equals("{hashlib.md5(b"SILVER-4410").hexdigest()}")) {{
            return "silver";
        }}
        return "plain";
    }}
}}
"""
CASES = {"cases": [{"path.code": "GOLD-7731"}, {"path.code": "other"}, {"no.such.input": 1}]}
TESTS = """\
```java
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;

class Proposal {
    @Test void assertsNothing() throws Exception { mvc.perform(get("/products/vouchers/SILVER-4410")); }
    @Test void addsNothing() throws Exception {
        mvc.perform(get("/products/vouchers/x")).andExpect(content().string("plain"));
    }
    @Test void fails() throws Exception {
        mvc.perform(get("/products/vouchers/SILVER-4410")).andExpect(content().string("bronze"));
    }
    @Test void passesOnlyOnce() throws Exception {
        org.junit.jupiter.api.Assertions.assertEquals(0, VoucherController.uses++);
        mvc.perform(get("/products/vouchers/SILVER-4410"));
    }
    @Test void answersSilver() throws Exception {
        mvc.perform(get("/products/vouchers/SILVER-4410")).andExpect(content().string("silver"));
    }
}
```"""


@dataclass
class Audited:
    root: Path
    server: ScriptedServer
    log: str
    report: dict


@pytest.fixture(scope="session")
def audited_with_model(copy_project):
    """One real audit of two endpoints: one with gaps for the model, and one with a bug to fix."""
    root = copy_project("samples/demo-springboot")
    controller = root / "src/main/java/com/example/shop/voucher/VoucherController.java"
    controller.parent.mkdir()
    controller.write_text(VOUCHERS)
    unsafe, uncompilable = TESTS.replace('"bronze"', 'System.getenv("A")'), TESTS.replace('"bronze"', "bronze")
    replies = [refuses(503, "busy", Retry_After="0"), *map(says, (json.dumps(CASES), unsafe, uncompilable, TESTS))]

    def answer(request):
        return replies.pop(0) if "vouchers" in request["messages"][1]["content"].splitlines()[0] else says("No idea.")

    with ScriptedServer() as scripted:
        scripted.script = [answer] * 20
        apis = ["--api=GET /products/vouchers/{code}", "--api=GET /orders/{id}/instalments"]
        flags = ["--line-target=100", "--max-iterations=2", "--allow-llm-execution", *scripted.flags]
        done = autotest(root, *apis, *flags)
    assert done.returncode in (0, 1), done.stderr
    return Audited(root, scripted, done.stdout + done.stderr, json.loads((root / REPORT / "report.json").read_text()))
