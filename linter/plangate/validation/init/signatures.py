"""What shows that a project has a platform: its paths, and what its packages depend on."""

import re
from collections.abc import Iterator

from plangate.project.files import Files
from plangate.validation.init.packages import Package

# Matched against the end of a path, in lower case. A folder's path ends in a slash.
_PATHS = {
    "db": r"migrations/|db/migrate/|db/migration/|[\w-]+\.prisma|alembic\.ini|db/schema\.rb"
    r"|(?:schema|structure|seed|init)\.sql|(?:drizzle\.config|knexfile)\.\w+|[\w-]+\.sqlite3?",
    "api": r"(?:openapi|swagger)\.(?:ya?ml|json)|(?:app|pages|server|routes)/api/",
    "web": r"index\.html|angular\.json|(?:next|nuxt|astro|svelte)\.config\.\w+",
    "ios": r"[^/]+\.xcodeproj/",
    "android": r"src/main/androidmanifest\.xml",
    "design": r"\.storybook/|[^/]+\.(?:fig|sketch)|(?:[\w-]+[.-])?design-tokens\.json"
    r"|[\w-]+\.tokens\.json|design/tokens\.json|design-system/|mockups/",
}
_PATH = "(?:^|/)(?:{})$".format("|".join(f"(?P<{kind}>{p})" for kind, p in _PATHS.items()))
_DEPENDENCIES = {
    "db": """prisma @prisma/client drizzle-orm typeorm sequelize knex mongoose mongodb pg mysql2
        better-sqlite3 sqlite3 sqlalchemy flask-sqlalchemy sqlmodel alembic psycopg psycopg2
        psycopg2-binary asyncpg pymongo peewee gorm pgx diesel sqlx rusqlite sea-orm activerecord
        ecto_sql spring-boot-starter-data-jpa flyway-core microsoft.entityframeworkcore""",
    "api": """express fastify koa hono @nestjs/core @hapi/hapi @apollo/server @trpc/server elysia
        fastapi flask django djangorestframework starlette litestar sanic gin echo fiber chi mux
        axum actix-web rocket warp rails sinatra grape laravel/framework symfony/framework-bundle
        phoenix spring-boot-starter-web spring-boot-starter-webflux ktor-server-core vapor
        microsoft.net.sdk.web""",
    "web": """react react-dom next vue nuxt svelte @sveltejs/kit @angular/core astro solid-js
        preact gatsby @remix-run/react ember-source streamlit leptos yew""",
    "ios": "react-native expo",
    "cli": "commander yargs @oclif/core typer cobra clap thor picocli swift-argument-parser",
}
_KIND_OF = {name: kind for kind, names in _DEPENDENCIES.items() for name in names.split()}
_IMAGE = r"(?m)^[ \t]*image:[ \t\"']*(?:[\w.-]+/)*(postgres|postgis|mysql|mariadb|mongo)\b"


def of_path(path: str, files: Files) -> Iterator[tuple[str, str]]:
    """Each kind of platform that the path is a sign of, with words for the sign."""
    found = re.search(_PATH, path.lower())
    if found and found.lastgroup and not _is_for_macos(path, files):
        yield found.lastgroup, path
    if re.search(r"(?:^|/)(?:docker-)?compose[\w.-]*\.ya?ml$", path):
        images = re.findall(_IMAGE, files.document(path).text)
        yield from (("db", f"{image} in {path}") for image in images[:1])


def of_package(package: Package) -> Iterator[tuple[str, str]]:
    kinds = {name: _KIND_OF[name] for name in package.dependencies if name in _KIND_OF}
    # A library of components is not a site, and nor is React in a native app or a terminal.
    no_site = package.is_library or "ios" in kinds.values() or "ink" in package.dependencies
    for name, kind in kinds.items():
        if kind != "web" or not no_site:
            yield kind, f"{name} in {package.path}"
    # A server often has a launcher.
    if package.programs and "api" not in kinds.values():
        yield "cli", f"the program {package.programs[0]} in {package.path}"


def _is_for_macos(path: str, files: Files) -> bool:
    text = files.document(path + "project.pbxproj").text if path.endswith(".xcodeproj/") else ""
    return "macosx" in text and "iphoneos" not in text
