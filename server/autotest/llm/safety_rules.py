"""What a model's Java may name. Libraries are closed unless listed here; dangers are listed too, to be named."""

PROCESS = "processes"
FILE = "file access"
NETWORK = "network access"
REFLECTION = "reflection"
NATIVE = "native code"


def _each(kind: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), kind)


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


# Only the classes directly in these packages: `java.util.zip` opens files.
OPEN_PACKAGES = _names("""
    java.lang java.util java.math java.text java.nio java.nio.charset java.lang.annotation java.util.function
    java.util.stream java.util.regex java.util.concurrent java.util.concurrent.atomic java.util.concurrent.locks
    org.junit org.junit.function org.junit.jupiter.api org.junit.jupiter.api.function org.junit.jupiter.params
    org.junit.jupiter.params.provider org.mockito org.mockito.stubbing org.mockito.junit.jupiter org.assertj.core.api
    org.hamcrest org.hamcrest.core org.springframework.http org.springframework.dao org.springframework.data.domain
    org.springframework.stereotype org.springframework.ui org.springframework.beans.factory.annotation
""")
# With everything below them.
OPEN_TREES = _names("""
    java.time javax.validation jakarta.validation org.springframework.validation org.springframework.web.bind
    org.springframework.web.multipart org.springframework.test.web.servlet.request
    org.springframework.test.web.servlet.result org.springframework.security.test org.springframework.security.core
    org.springframework.security.access org.springframework.transaction.annotation reactor.core.publisher
    java.io.IOException java.io.UncheckedIOException java.io.Serializable java.io.ByteArrayInputStream
    java.io.ByteArrayOutputStream java.io.StringReader java.io.StringWriter java.io.InputStream java.io.Reader
    java.net.URI java.net.URLEncoder java.net.URLDecoder java.sql.Timestamp java.sql.Date java.security.Principal
    java.security.MessageDigest java.security.SecureRandom java.security.NoSuchAlgorithmException
    javax.servlet.http.Cookie jakarta.servlet.http.Cookie javax.persistence.EntityNotFoundException
    jakarta.persistence.EntityNotFoundException org.junit.rules.ExpectedException org.junit.runner.RunWith
    org.junit.runners.Parameterized org.junit.runners.JUnit4 org.junit.jupiter.api.extension.ExtendWith
    org.springframework.test.web.servlet.MockMvc org.springframework.test.web.servlet.MvcResult
    org.springframework.test.web.servlet.ResultActions org.springframework.mock.web.MockMultipartFile
    org.springframework.mock.web.MockHttpSession org.springframework.mock.web.MockHttpServletResponse
    org.springframework.security.authentication.UsernamePasswordAuthenticationToken
    org.springframework.web.server.ResponseStatusException org.springframework.util.StringUtils
    org.springframework.util.CollectionUtils org.springframework.util.Assert org.springframework.util.MultiValueMap
    org.springframework.util.LinkedMultiValueMap org.slf4j.Logger org.slf4j.LoggerFactory
    org.springframework.boot.test.autoconfigure.web.servlet org.springframework.boot.webmvc.test.autoconfigure
    org.springframework.boot.test.mock.mockito org.springframework.test.context.bean.override.mockito
    org.springframework.context.annotation.Import org.springframework.data.jpa.repository.JpaRepository
    com.fasterxml.jackson.annotation
    lombok.Data lombok.Getter lombok.Setter lombok.Builder lombok.RequiredArgsConstructor
""")
# Declaring one of these packages would open its classes without an import, or replace them.
LIBRARY_TREES = _names("""
    java javax jakarta jdk sun com.sun junit org.junit org.opentest4j org.mockito org.assertj org.hamcrest
    org.springframework org.apache com.google com.fasterxml net.bytebuddy org.objenesis org.jacoco
""")
# A chain that starts with one of these is a qualified name, even where a variable is called the same.
PACKAGE_ROOTS = _names("java javax jakarta jdk sun com org net io cn junit reactor lombok okhttp3 okio feign kotlin")

DANGEROUS_TREES = {
    **_each(FILE, "java.io java.nio.file java.nio.channels java.util.zip java.util.jar java.util.prefs"),
    **_each(NETWORK, "java.net javax.net java.rmi java.sql javax.sql javax.naming org.springframework.web.client"),
    **_each(REFLECTION, "java.lang.reflect java.lang.invoke java.beans javax.script javax.tools jdk sun com.sun"),
    **_each(NATIVE, "java.lang.foreign com.sun.jna"),
}
# Refused wherever they stand, since most need no import or come with an open package.
DANGEROUS_TYPES = {
    **_each(PROCESS, "Runtime Process ProcessBuilder ProcessHandle"),
    **_each(
        FILE,
        """File Files Paths FileSystems FileReader FileWriter FileInputStream FileOutputStream RandomAccessFile
        PrintWriter PrintStream Formatter TempDir TemporaryFolder CsvFileSource FileAssert PathAssert""",
    ),
    **_each(NETWORK, "Socket ServerSocket URL InetAddress HttpClient RestTemplate RestClient WebClient"),
    **_each(
        REFLECTION,
        """ClassLoader Module ModuleLayer SecurityManager StackWalker ServiceLoader ResourceBundle MethodHandles
        ObjectInputStream Unsafe ReflectionTestUtils ReflectionUtils MethodOrderer Value EnabledIf DisabledIf""",
    ),
}
# Reached through a chain of calls that names no type.
DANGEROUS_METHODS = {
    **_each(PROCESS, "getRuntime exec"),
    **_each(FILE, "toFile toPath getFileSystem contentOf linesOf getResource getResourceAsStream"),
    **_each(NETWORK, "toURL openStream openConnection bindToServer"),
    **_each(
        REFLECTION,
        """forName newInstance invoke invokeExact setAccessible trySetAccessible loadClass defineClass getClassLoader
        getContextClassLoader setContextClassLoader getModule getProtectionDomain getMethods getFields getConstructor
        getConstructors getDeclaredMethod getDeclaredMethods getDeclaredField getDeclaredFields getDeclaredConstructor
        getDeclaredConstructors getEnclosingMethod getEnclosingConstructor getRecordComponents getBean
        getDispatcherServlet getServletContext getWebApplicationContext useConstructor""",
    ),
    **_each(NATIVE, "loadLibrary"),
}
# Without an argument these are a request's verb and a validation error's field.
DANGEROUS_WITH_ARGUMENTS = _each(REFLECTION, "getMethod getField")
HARMLESS_CALLS = _names("Charset.forName")
OPEN_SYSTEM_MEMBERS = _names("out err currentTimeMillis nanoTime lineSeparator arraycopy identityHashCode")
SYSTEM_DANGERS = {**_each(PROCESS, "exit"), **_each(NATIVE, "load loadLibrary")}
