# What a negated verb says about its subject and its object.
version: 1

# The object is absent: "did not show a fracture".
finding_verbs:
  - show|shows|showed|shown|showing|reveal|reveals|revealed|demonstrate|demonstrated|disclose
  - see|seen|find|found|identify|identified|detect|detected|observe|observed|note|noted
  - notice|noticed|noticing|appreciate|appreciated|hear|heard|palpate|visualize|visualise|elicit
  - feel|felt|feeling|experience|experienced|experiencing|having|exhibit|exhibited|exhibiting
  - report|reported|reporting|endorse|endorsed|endorsing|describe|described|recall|remember
  - express|expressed|voice|voiced|display|displayed|manifest|document|documented|confirm|confirmed
  - develop|developed|developing|get|got|gotten|getting|become|became|sustain|sustained|suffer
  - suggest|suggested|indicate|indicated|support|supported|represent|contain|contained|include
  - grow|grew|grown|yield|yielded|produce|produced|cause|caused|causing|carry|harbor|pass|passed
  - fill|filled|took|lose|lost
  - take|taken|taking|use|used|using|receive|received|receiving|undergo|undergone|given|wear
  - require|required|requiring|need|needed|needing|smoke|smoked|smoking|drink|drank|drinking
  - consume|consumed|abuse|abused|suspect|look|looks|sound|appear|appears|seem|meet|present
  - objectify|objectified|depict|depicted|uncover|uncovered|discover|discovered|highlight
  - complain|complains|complained|complaining|aware of
  - suffer|suffers|suffered|suffering from
  - associated|diagnosed|present|presented|treated|consistent|compatible|infected with
  - accompanied|followed|complicated|preceded|bothered|troubled by
  - admit|admits|admitted|lead|led|progress to
  - result|resulted in
  - started|placed|put on
  - suggestive|indicative|diagnostic|typical|characteristic of
  - suspicious|concerning|typical|diagnostic|hospitalized|hospitalised for
  - test|tested positive for
  - think|believe|feel|thought|believed|felt that| i|he|she|they|there|it|this
  - think|believe|feel|thought|believed|felt that| the patient
  - represents|represented

# What would have been given or done is absent: "he was not given heparin".
giving_verbs:
  - give|gives|gave|given|provide|provided|administer|administered|prescribe|prescribed|offer|offered|pursue
  - start|started|initiate|initiated|commence|commenced|perform|performed|order|ordered

# The subject is absent: "a fracture was not seen", "the pain did not recur".
seen_verbs:
  - seen|found|identified|detected|observed|noted|noticed|appreciated|heard|felt|palpated|elicited
  - visualized|visualised|demonstrated|shown|revealed|documented|reported|described|recorded
  - present|evident|apparent|visible|palpable|audible|detectable|identifiable|demonstrable
  - appreciable|discernible|confirmed|encountered|isolated|endorsed|experienced|suspected|there
  - performed|done|given|administered|required|needed|necessary|indicated|used|obtained|achieved
  - recur|recurred|occur|occurred|develop|developed|exist|exists|existed|return|returned|appeared
  - expressed|supported|suggested|reproduced|redemonstrated|undertaken|prescribed|attempted
  - measured|offered|started|initiated|employed|established|objectified|depicted|evidenced
  - carried out
  - pursued|instituted|taken|placed|inserted
  - seen|found|observed|noted|reported|shown to date
  - come back
  - reappear|reappeared
  - appear|appeared again
  - a feature|problem|concern|complaint
  - an issue

# Subject and object are both there: "aspirin did not relieve the pain".
other_verbs:
  - improve|improved|improving|change|changed|changing|worsen|worsened|worsening|progressed
  - resolve|resolving|subside|stop|stopped|heal|healed|healing|settle|settled|go|cleared|abate
  - respond|responded|responding|responsive|relieve|relieved|help|helped|helping|ease|eased
  - control|controlled|manage|managed|treat|tolerate|tolerated|tolerating|cure|prevent|prevented
  - radiate|radiating|spread|increase|increased|decrease|decreased|reduce|reduced|enlarged
  - explain|explained|affect|affected|alter|altered|bother|bothering|interfere|limit|wake
  - tell|told|mention|mentioned|discuss|discussed|understand|know|like|shake|sleep|new|severe
  - quit|discontinue|miss|missed|skip|skipped|omit|omitted|forget|forgotten
  - give|gave|given|giving up
  - recall|remember|feel the
  - bothered|troubled by the|his|her

# Verbs that begin a statement of their own, and so end a list: "denies fever and reports pain".
clause_verbs:
  - reports|states|stated|says|said|notes|describes|endorses|endorsed|admits|complains|complained
  - complains|complained|complaining of
  - admits|admitted to
  - presents|presented|comes|came|arrives|arrived|returns|attends|attended|admitted|referred
  - shows|showed|reveals|revealed|demonstrates|demonstrated|confirms|disclosed|suggests|indicates
  - develops|developed|feels|experiences|exhibits|suffers|suffered|underwent|undergoes|received
  - takes|took|uses|smokes|drinks|needs|requires|receives|wears|lives|works|continues|began
  - persists|persisted|worsens|improves|occurs|occurred|recurred|died|went|gets|got|becomes|became
  - looks|seems|appears|represents|includes|mentions|acknowledges|tolerates|noticed|reporting
  - appeared|showing|revealing|demonstrating|leads|makes|made|led
