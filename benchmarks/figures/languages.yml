title: Other languages
position: 5
tables:
  built-in:
    title: From the built-in source
    unseen: true
    command: python -m benchmarks.languages CORPORA --output RESULTS --trained
    method: '`sfda adapt assertion` with no option, one seed. It reads the whole corpus without labels. F1 is on the half of the documents that was held out while settings were chosen. A half has 15 to 500 mentions with a flag, so a single cell is uncertain by up to 0.1. The corpora do not share one idea of each flag: the Spanish trials count an exception as negated, a risk as uncertain and a known allergy as historical. One setting was changed after this half''s German and NUBes figures had been seen.'
    credits: 'Labels: Ex4CDS (Roller et al. 2022), NUBes, E3C, CT-EBM-SP (Campillos-Llanos et al.), Real-MedNLP (NTCIR-16) and NegEx.'
    table:
    - [Corpus, Flag, English rules, Source, Induced rules alone, Adapted]
    - [German notes (`ex4cds-de`), negated, '0.000', '0.874', '0.882', '0.865']
    - [German notes (`ex4cds-de`), uncertain, '0.000', '0.407', '0.000', '0.391']
    - [German notes (`ex4cds-de`), historical, '0.071', '0.582', '0.105', '0.571']
    - [Spanish notes (`nubes-es`), negated, '0.701', '0.901', '0.936', '0.957']
    - [Spanish notes (`nubes-es`), uncertain, '0.115', '0.466', '0.667', '0.587']
    - [French case reports (`e3c-fr`), negated, '0.303', '0.847', '0.882', '0.910']
    - [Spanish trials (`ct-ebm-es`), negated, '0.257', '0.622', '0.646', '0.611']
    - [Spanish trials (`ct-ebm-es`), uncertain, '0.000', '0.137', '0.204', '0.295']
    - [Spanish trials (`ct-ebm-es`), historical, '0.000', '0.448', '0.494', '0.525']
    - [Japanese case reports (`medtxt-cr-ja`), negated, '0.000', '0.712', '0.609', '0.742']
    - [Japanese case reports (`medtxt-cr-ja`), uncertain, '0.000', '0.436', '0.650', '0.492']
    - [Mean, '', '0.132', '0.585', '0.552', '0.632']
    headline:
    - [Job and test data, Source model, Rules alone, sfda_spacy]
    - ['Negation F1: German, Spanish, French and Japanese', '0.791', '0.252', '0.817']
    - ['The same, with uncertainty and history', '0.585', '0.132', '0.632']
  trained:
    title: From a source that `sfda train` made
    unseen: true
    command: python -m benchmarks.languages CORPORA --output RESULTS --trained
    method: '`sfda adapt negation --model`, one seed, on the same halves. The source is the same encoder, trained for four epochs on the English labels of hospital-notes.'
    table:
    - [Corpus, Flag, English rules, Source, Induced rules alone, Adapted]
    - [Spanish notes (`nubes-es`), negated, '0.701', '0.916', '0.926', '0.934']
    - [French case reports (`e3c-fr`), negated, '0.303', '0.840', '0.873', '0.882']
    - [Mean, '', '0.502', '0.878', '0.899', '0.908']
    headline:
    - [Job and test data, Source model, Rules alone, sfda_spacy]
    - ['Negation F1 from `sfda train`: Spanish, French', '0.878', '0.502', '0.908']
  cost:
    title: Time, memory and verdict
    unseen: true
    command: python -m benchmarks.languages CORPORA --output RESULTS --trained
    method: A whole run with its report, once the built-in source is cached. One thread of an AMD EPYC, training in bfloat16. Building the source takes 2.5 CPU minutes more, once.
    table:
    - [Corpus, Mentions, CPU minutes, GB, Verdict]
    - ['`ex4cds-de`', '497', '0.7', '2.1', '`unclear`']
    - ['`nubes-es`', '4,000', '2.4', '2.4', '`unclear`']
    - ['`e3c-fr`', '2,145', '1.7', '2.2', '`unclear`']
    - ['`ct-ebm-es`', '2,993', '2.1', '2.2', '`unclear`']
    - ['`medtxt-cr-ja`', '1,277', '1.4', '2.3', '`unclear`']
  studied:
    title: The other halves
    unseen: false
    command: python -m benchmarks.languages CORPORA --output RESULTS --trained
    method: The runs of the first table, on the halves that settings were chosen on.
    table:
    - [Corpus, Flag, English rules, Source, Induced rules alone, Adapted]
    - [German notes (`ex4cds-de`), negated, '0.000', '0.935', '0.901', '0.935']
    - [German notes (`ex4cds-de`), uncertain, '0.105', '0.186', '0.000', '0.229']
    - [German notes (`ex4cds-de`), historical, '0.000', '0.565', '0.246', '0.529']
    - [Spanish notes (`nubes-es`), negated, '0.637', '0.904', '0.919', '0.942']
    - [Spanish notes (`nubes-es`), uncertain, '0.167', '0.531', '0.632', '0.636']
    - [French case reports (`e3c-fr`), negated, '0.358', '0.866', '0.857', '0.899']
    - [Spanish trials (`ct-ebm-es`), negated, '0.188', '0.457', '0.500', '0.490']
    - [Spanish trials (`ct-ebm-es`), uncertain, '0.031', '0.230', '0.301', '0.318']
    - [Spanish trials (`ct-ebm-es`), historical, '0.000', '0.430', '0.384', '0.427']
    - [Japanese case reports (`medtxt-cr-ja`), negated, '0.000', '0.711', '0.719', '0.765']
    - [Japanese case reports (`medtxt-cr-ja`), uncertain, '0.000', '0.378', '0.732', '0.582']
    - [Mean, '', '0.135', '0.563', '0.563', '0.614']
