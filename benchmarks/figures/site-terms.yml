title: Your site's terms
position: 42
tables: {}
