title: Serving
position: 160
tables: {}
