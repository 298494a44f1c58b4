name: English
order: 1

# Words that scale the digits before them, for comparing numbers between languages.
multipliers:
  thousand: 1000
  million: 1000000
  billion: 1000000000

# The words of the theme.
labels:
  tagline: Tutorials and recipes for interpreting models of tabular data.
  home: Home
  tutorials: Tutorials
  tutorial: Tutorial
  gallery: Gallery
  recipe: Recipe
  reference: Reference
  skip: Skip to the content
  menu: Menu
  sections: Sections
  contents: On this page
  language: Language
  change_language: Change language
  theme: Switch between light and dark
  previous: Previous
  next: Next
  search: Search
  no_results: No page matches.
  search_failed: The search index did not load. Trying again…
  copy: Copy the code
  copied: Copied
  solution: Solution
  download: Download the notebook
  install: How to install
  install_page: 'Install what this page needs:'
  install_macos: On macOS, run `brew install libomp` first.
  install_notebook: 'To run this notebook, first install the library and the packages that it uses:'
  online: Read this page on the site
  interactive: Load the interactive figure
  interactive_failed: The figure did not load. Try again
  interactive_keys: Drag the figure to turn it. With the keyboard, the arrow keys turn it, and + and - zoom.
  reset_view: Reset the view
  no_webgl: The interactive figure needs WebGL, which is off or missing in this browser.
  enlarge: Enlarge
  enlarged: Enlarged figure
  pan: Move with a drag or the arrow keys.
  close: Close
  example_names: These display names are for the example. Replace them with those of your data.
  sklearn_only: scikit-learn only
  used_in: Recipes that use it
  simulated: This page was built from simulated listings, because the real rent data could not be downloaded. Its figures and numbers do not describe real flats.
  meaning: Meaning
  source: Source of this page
  report: Report a mistake
  not_found: Page not found
  not_found_help: The address may be mistyped, or the page may have moved. Try the search or the menu above.
  licence: The code and the text are under the MIT licence. Each data set keeps its own credit and terms.

# The questions of the gallery, in order.
groups:
  importance: Which features matter?
  effects: Which way does a feature push?
  together: How do features act together?
  rows: Why this row, and by what rules?
  project: How do I use it in my project?
