<?xml version="1.0" encoding="UTF-8"?>
{%- set edition = config.extra.edition %}
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:xhtml="http://www.w3.org/1999/xhtml">
{#- The sitemap at the root lists every language. #}
{%- for language in ([edition.language] if edition.language.prefix else edition.languages) %}
{%- for page in edition.pages %}
  <url>
    <loc>{{ edition.site_url | e }}{{ language.prefix }}{{ page.source.url }}</loc>
    {%- for other in edition.languages %}
    <xhtml:link rel="alternate" hreflang="{{ other.code }}" href="{{ edition.site_url | e }}{{ other.prefix }}{{ page.source.url }}"/>
    {%- endfor %}
  </url>
{%- endfor %}
{%- endfor %}
</urlset>
