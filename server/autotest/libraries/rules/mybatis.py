"""MyBatis, which makes database clients from mapper interfaces."""

from autotest.libraries.rule import Library

RULE = Library(
    marker="org.apache.ibatis.session.SqlSession",
    clients=("org.apache.ibatis.session.", "org.mybatis."),
    io_type_names={"database": r"SqlSession\w*"},
    scan_annotations=("MapperScan", "MapperScans"),
    infrastructure_packages=("org.apache.ibatis.", "org.mybatis."),
)
