"""The expressions for a caller who comes with a token. Their helpers are in helpers.java.jinja."""

from collections.abc import Mapping

from autotest.model.expressions import Call, Expression, Helper, New, Static

_SECURITY = "org.springframework.security"


def authority_list(authority: str) -> Expression:
    return Static(f"{_SECURITY}.core.authority.AuthorityUtils", "createAuthorityList", (authority,))


def keys_and_values(claims: Mapping[str, Expression]) -> tuple[Expression, ...]:
    """The claims as the helpers take them."""
    return tuple(part for claim in claims.items() for part in claim)


def jwt(claims: Mapping[str, Expression]) -> Expression:
    """`claims` has at least the subject."""
    builder = Call(Static(f"{_SECURITY}.oauth2.jwt.Jwt", "withTokenValue", ("token",)), "header", ("alg", "none"))
    if len(claims) == 1:
        return Helper("aJwtFor", tuple(claims.values()), _built(builder, claims))
    return Helper("aJwtWith", keys_and_values(claims), _built(builder, claims))


def oidc_user(authority: str, claims: Mapping[str, Expression]) -> Expression:
    """It serves as an `OAuth2User` too, whose attributes are the claims."""
    token = _built(Static(f"{_SECURITY}.oauth2.core.oidc.OidcIdToken", "withTokenValue", ("token",)), claims)
    user = New(f"{_SECURITY}.oauth2.core.oidc.user.DefaultOidcUser", (authority_list(authority), token))
    return Helper("anOidcUserWith", (authority, *keys_and_values(claims)), user)


def _built(builder: Expression, claims: Mapping[str, Expression]) -> Expression:
    for claim in claims.items():
        builder = Call(builder, "claim", claim)
    return Call(builder, "build")
