# One config for every language. `make site` builds them all; plain `mkdocs serve` shows English.
# The hooks supply the pages, the navigation, the language and the address of the site.
site_name: interp_lib
site_url: !ENV [SITE_URL, "http://localhost:8000/"]
repo_url: !ENV REPOSITORY_URL
docs_dir: docs/en
site_dir: build/english
hooks:
  - sitegen/mkdocs_hooks.py
watch:
  - docs/assets
  - docs/overrides
  - tutorials

theme:
  name: material
  custom_dir: docs/overrides
  font: false

plugins:
  - mkdocs-jupyter:
      include: ["*.ipynb"]
      cache: false

markdown_extensions:
  - attr_list
  - def_list
  - md_in_html
  - tables
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.tabbed:
      alternate_style: true

# The hooks make these links relative, and the build checks each one in the finished site.
validation:
  links:
    absolute_links: ignore
