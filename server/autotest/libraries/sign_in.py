"""Libraries other than Spring Security that know the current user, or make and check tokens."""

from autotest.libraries.rule import Library

SA_TOKEN = Library(
    marker="cn.dev33.satoken.stp.StpUtil",
    ambient=("cn.dev33.satoken.stp.StpUtil", "cn.dev33.satoken.context.SaHolder", "cn.dev33.satoken.secure.BCrypt"),
    io_calls=("cn.dev33.satoken.interceptor.", "cn.dev33.satoken.filter."),
)

SHIRO = Library(marker="org.apache.shiro.SecurityUtils", ambient=("org.apache.shiro.SecurityUtils",))

# No search guesses a signed token, so the class that checks one is mocked.
JJWT = Library(marker="io.jsonwebtoken.Jwts", io_calls=("io.jsonwebtoken.Jwts.parser",))
JAVA_JWT = Library(marker="com.auth0.jwt.JWT", io_calls=("com.auth0.jwt.JWT.require", "com.auth0.jwt.JWT.decode"))
