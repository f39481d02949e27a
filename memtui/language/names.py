"""Proper names that say something of what they name."""

from memtui.language.vocabulary import words

# Enough to tell who "he" and "she" are in most talk. A name that is not here may be either.
OF_MEN = words(
    """aaron adam ahmed alan albert alexander ali andrew anthony antonio arthur ben benjamin bill bob brian
    bruce carl carlos charles chuck daniel dave david dennis diego donald douglas edward eric erik ethan frank
    fred gary george greg hans harry henry ian ivan jack jacob jake james jason jeff jim joe john jonathan
    jose joseph josh juan karl keith ken kevin lars larry leo liam louis luca lucas luis luke marco marcus
    mario mark martin matt matthew michael mike miles mohammed nathan nick noah oliver omar oscar patrick paul
    pedro peter philip pierre raj ralph richard rob robert roger ryan samuel scott sean simon stephen steve
    steven thomas tim tom tony victor walter will william"""
)
OF_WOMEN = words(
    """ada alice amanda amelia amy ana angela ann anna anne ava barbara beth betty carla carol caroline
    catherine charlotte chloe claire clara diana elena elizabeth ella ellen emily emma eva eve fatima fiona
    grace hannah helen ingrid irene isabel isabella jane janet jennifer jenny jessica jill joan julia julie
    karen kate katherine laura lena lily linda lisa lucy margaret maria marie martha mary maya megan mia
    michelle monica nancy natalie nina nora olga olivia patricia paula priya rachel rebecca rita rose ruth
    sally sandra sara sarah sofia sophia sophie sue susan tina victoria wendy zoe"""
)
OF_PEOPLE = OF_MEN | OF_WOMEN
COUNTRIES = words(
    """afghanistan albania algeria argentina armenia australia austria azerbaijan bangladesh belarus belgium
    bolivia bosnia brazil britain bulgaria cambodia cameroon canada chile china colombia costa_rica croatia
    cuba cyprus czechia czech_republic denmark ecuador egypt england estonia ethiopia finland france germany
    ghana greece guatemala hungary iceland india indonesia iran iraq ireland israel italy jamaica japan jordan
    kazakhstan kenya korea south_korea kuwait latvia lebanon libya lithuania malaysia malta mexico moldova
    mongolia morocco myanmar nepal netherlands new_zealand nigeria norway pakistan panama paraguay peru
    philippines poland portugal qatar romania russia rwanda saudi_arabia scotland senegal serbia slovakia
    slovenia south_africa spain sri_lanka sudan sweden switzerland syria taiwan tanzania thailand tunisia
    turkey uganda uk ukraine united_kingdom united_states uruguay us usa uzbekistan venezuela vietnam wales
    zambia zimbabwe"""
)
CONTINENTS = words("africa america north_america south_america antarctica asia europe oceania scandinavia")
STATES = words(
    """alabama alaska arizona arkansas california colorado connecticut delaware florida hawaii idaho illinois
    indiana iowa kansas kentucky louisiana maine maryland massachusetts michigan minnesota mississippi
    missouri montana nebraska nevada new_hampshire new_jersey new_mexico north_carolina north_dakota ohio
    oklahoma oregon pennsylvania rhode_island south_carolina south_dakota tennessee texas utah vermont
    virginia west_virginia wisconsin wyoming ontario alberta british_columbia queensland new_south_wales
    bavaria catalonia"""
)
# One moves to these, or joins them, without living or working there. No list of all towns could be kept,
# so any other name is taken for a town or an employer. Each is the first word of its name.
_SOFTWARE_BY_PURPOSE = {
    "editor": "cursor eclipse emacs helix neovim sublime vim visual vs vscode xcode zed",
    "system": """alpine arch centos debian fedora gentoo linux mac macbook macos manjaro mint nixos
        ubuntu unix windows""",
    "phone": "android ios iphone pixel",
    "desktop": "gnome kde",
    "terminal": "ghostty kitty",
    "shell": "bash fish zsh",
    "browser": "chrome chromium edge firefox safari",
    "database": """cassandra clickhouse firebase mongo mongodb mysql postgres postgresql snowflake
        sqlite supabase""",
    "language": """c c♯ c++ clojure dart elixir erlang go golang haskell java javascript kotlin lua
        ocaml perl php python r ruby rust scala swift typescript zig""",
    "front end": "angular react svelte vue",
    "back end": "django express flask laravel rails",
    "runtime": "bun deno node node.js",
    "site": "astro drupal hugo jekyll next.js substack wordpress",
    "web server": "apache caddy nginx",
    "host": "aws azure cloudflare gcp heroku hetzner netlify vercel",
    "forge": "bitbucket codeberg github gitlab",
    "versions": "git mercurial",
    "containers": "docker podman",
    "python packages": "anaconda conda pip poetry uv",
    "node packages": "npm pnpm yarn",
    "builds": "bazel gradle maven",
    "bundler": "vite webpack",
    "notes": "confluence evernote logseq notion obsidian",
    "tasks": "asana jira linear todoist trello",
    "mail": "fastmail gmail outlook proton protonmail thunderbird",
    "team chat": "discord matrix slack teams",
    "messages": "signal telegram whatsapp",
    "social": "bluesky facebook instagram mastodon snapchat threads tiktok twitter x",
    "files": "dropbox nextcloud",
    "learning": "pytorch tensorflow",
    "tables": "pandas polars",
    "games": "unity unreal",
    "browser tests": "cypress playwright",
}
PURPOSE_OF = {name: purpose for purpose, names in _SOFTWARE_BY_PURPOSE.items() for name in words(names)}
SOFTWARE = frozenset(PURPOSE_OF) | words(
    """airtable ansible bitwarden cargo claude elasticsearch electron excel figma flutter grafana helm
    homebrew ipad jenkins jest json kafka kubernetes linkedin markdown nix pinterest prometheus pytest
    reddit redis ruff tailwind terraform tmux wayland yaml zoom"""
)
# One moves to these to work there, or to be their customer.
COMPANIES = words(
    """adobe amazon apple google ibm intel meta microsoft netflix nvidia oracle salesforce samsung
    shopify spotify stripe tesla uber verizon vodafone"""
)
