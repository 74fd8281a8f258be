title: Finding patients
position: 40
tables:
  wrapping:
    title: Answers that change when lines are wrapped
    unseen: false
    command: python -m benchmarks.assertion.wrapping CORPORA
    method: 500 MTSamples notes and 30 terms, before and after wrapping at spaces and hyphens. The notes are saved with commas for line breaks, so they are also tried with a line break for each comma after a full stop or colon.
    table:
    - [Notes, Width, Line end, Mentions, Statuses changed, Dates changed]
    - [One line, '60', '`\n`', '1,741', 0.00%, 0.00%]
    - [One line, '64', '`\r\r\n`', '1,741', 0.11%, 0.00%]
    - [One line, '72', '`\r\n`', '1,741', 0.00%, 0.00%]
    - [One line, '80', '`\r`', '1,741', 0.00%, 0.00%]
    - [One line, '132', '`\n`', '1,741', 0.00%, 0.00%]
    - [With their lines, '60', '`\n`', '1,741', 0.06%, 0.00%]
    - [With their lines, '64', '`\r\r\n`', '1,741', 0.00%, 0.00%]
    - [With their lines, '72', '`\r\n`', '1,741', 0.00%, 0.00%]
    - [With their lines, '80', '`\r`', '1,741', 0.00%, 0.00%]
    - [With their lines, '132', '`\n`', '1,741', 0.00%, 0.00%]
  variants-read:
    title: 'Concepts found from one name each: the read half'
    unseen: false
    command: python -m benchmarks.terms CORPORA
    method: Pairs of a note and a concept, with no model. The list has one name for each concept of the half. Where a corpus codes only what is there, a mention must be present, historical or possible. The baseline marks every term `exact`, and so has no plurals. Notes are halved by the CRC-32 of their text, and errors were read in only one half. Corpora code one concept where several names fit, which lowers precision.
    credits: The labels are those of OpenI (NLM and Indiana University), ID-68, the Children's Hospital of Philadelphia and CADEC (CSIRO). OpenI's 28 names are model-chosen.
    table:
    - [Corpus, Pairs, 'F1, exact terms', Precision, Recall, F1]
    - [OpenI, '789', '0.686', '0.869', '0.906', '0.887']
    - [ID-68, '142', '0.654', '1.000', '0.599', '0.749']
    - [Exam lines, '681', '0.429', '0.870', '0.502', '0.637']
    - [CADEC, '1,517', '0.389', '0.735', '0.456', '0.563']
    - [Mean, '', '0.540', '0.869', '0.616', '0.709']
  variants-unread:
    title: 'Concepts found from one name each: the unread half'
    unseen: true
    command: python -m benchmarks.terms CORPORA
    method: Pairs of a note and a concept, with no model. The list has one name for each concept of the half. Where a corpus codes only what is there, a mention must be present, historical or possible. The baseline marks every term `exact`, and so has no plurals. Notes are halved by the CRC-32 of their text, and errors were read in only one half. Corpora code one concept where several names fit, which lowers precision.
    credits: The labels are those of OpenI (NLM and Indiana University), ID-68, the Children's Hospital of Philadelphia and CADEC (CSIRO). OpenI's 28 names are model-chosen.
    table:
    - [Corpus, Pairs, 'F1, exact terms', Precision, Recall, F1]
    - [OpenI, '774', '0.678', '0.869', '0.885', '0.877']
    - [ID-68, '177', '0.596', '0.978', '0.492', '0.654']
    - [Exam lines, '721', '0.420', '0.899', '0.467', '0.615']
    - [CADEC, '1,547', '0.400', '0.722', '0.496', '0.589']
    - [Mean, '', '0.524', '0.867', '0.585', '0.684']
  speed:
    title: Speed beside medspaCy
    unseen: true
    command: python -m benchmarks.assertion.find CORPORA PEERS/medspacy/bin/python
    method: 500 MTSamples notes and 15 terms, one system after the other on the same two cores. `find` is timed from the CSV to the table on disk, with reading its assertion rules and dating the mentions. medspaCy has its sentence splitter, target matcher, ConText and sectionizer, and is timed after loading, on texts in memory. It finds no plurals. The whole process includes starting Python and all imports.
    table:
    - [System, Mentions, Notes a CPU second, Times medspaCy, 'Whole process, CPU seconds']
    - ['`sfda find`', '1,107', '471', '42', '1.8']
    - [medspaCy 1.3.1, '961', '11', '1', '49.5']
