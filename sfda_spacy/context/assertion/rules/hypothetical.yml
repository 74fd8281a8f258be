# The finding is only imagined: a condition, a risk, or something to prevent.
version: 1
flags:
  hypothetical:
    phrase:
      - prn|p.r.n. |for
      - prevent|prevents|preventing|avoid|avoiding|avert|forestall|minimize|minimise
      - from getting|developing
      - nearly|almost had|suffered|sustained
      - on the verge|brink|point of
      - am|is|are|was|were|felt|feels|feeling |just about to
      - narrowly avoided|escaped
      - to limit|lessen
      - ward|stave|fend off
      - risk stratification|assessment|score for
      - likelihood|probability|odds of developing|getting
      - what to do during|for|about
      - on hand|standby for
      - will|would likely|probably need|require a|an
      - predispose|predisposes you|him|her|patients to
      - prevention|avoidance of
      - prophylaxis|prophylactic|prophylactically|ppx|precautions|protection for|against|of
      - protect|protects|guard against
      - vaccine|vaccines|vaccinated|vaccination|vaccinations|immunized|immunised|immunization|immunizations|immunisation for|against
      - screen|screened|screening|surveillance for
      - future|impending|anticipated|eventual
      - prone|predisposed|predisposition|susceptible|susceptibility|predispose|predisposes to
      - fear|afraid of
      - exposure|exposed to
      - risk factor|factors for
      - insensitive for|to
      - for use in|during
      - worries about
      - not sensitive for
      - for any sign|signs|symptoms|evidence of
    list:
      - as|when|if needed|required|necessary for
      - risk|chance|chances|danger|dangers|hazards of|for
      - potential for
      - watch|watching|watched|monitor|monitored|monitoring|observe|alert|vigilant |closely|carefully|overnight|daily|out|him|her for
      - alert|notify|page|call the team|nurse|resident|provider for|of
      - look|watch|eye out for
      - at the first|earliest sign|signs|hint of
      - at onset of
      - at any sign|signs of
      - please return|go|come to the ed|er|hospital with
      - call for
      - page for
      - as|when|if needed|required , for
      - as|when|if needed|required with
      - main|major|chief|principal hazard|danger|risk is
      - let us|me know about|of
      - consent covered|included
      - tell your doctor|physician|nurse|provider about|of any
      - normal|common|usual to have|feel|experience
      - you may|might|can|could experience|notice|develop|feel|get
      - may|might|could suffer
      - for any of the following
      - understanding|teaching|education of|on|about|regarding |the signs|s/s|s/sx
      - call light|bell for
      - available for
      - side|adverse effect|effects |may|can include|includes
      - reason|reasons|indications to return|call |include|includes|are
      - sooner|earlier|immediately|urgently for|with
      - educated|counseled|counselled|instructed|taught on|about|regarding |the signs|symptoms|warning|s/s|s/sx
      - reviewed|discussed|taught|explained |the signs|s/s|s/sx
      - be|being observed for
      - in case|cases of
      - in the event|case of
      - call|return|rtc|rtn |back|us|immediately|sooner|earlier for|with any
      - call|contact|notify the|our|his|her|your|my| office|clinic|doctor|physician|surgeon|md|ho|911 for|with
      - return|go|come |back to |the ed|er|emergency|clinic|office|hospital |room|department with any
      - return|go|come|report |back to |the|nearest ed|er|emergency |room|department for
      - please return|come |back to the|our hospital|clinic|office for
      - return to the hospital for
      - call|contact|notify|see your doctor|physician|surgeon|provider|pcp|nurse immediately|promptly for|with
      - call|contact|notify|see your doctor|physician|surgeon|provider|pcp|nurse right away for|with
      - call|contact|notify your provider|pcp|nurse for|with
      - to return|call|hold |immediately for|with
      - hold for
      - seek |immediate|urgent |medical attention|care|help for
      - return precautions
      - warning|danger signs
      - warned|cautioned about|of|regarding
      - instructed|advised|told|asked to report
    # The same, where it opens an order: "Report any bleeding".
    opening: [report any, expect]
    clause:
      - if|unless|lest
      - to confirm|ensure|verify |that there is|was|are|were no
      - make|made sure |that there is|was|are|were no
      - in case
      - in the event |that
      - should he|she|they|you|there|it|this|any|his|her
      - should the patient
      - were he|she|they|it to
      - provided|providing|assuming |that there|he|she
      - as|so long as there
      - so |that he|she|they|you does|do|will not get|develop
      - warned|cautioned|forewarned that
      - risk|danger that
      - understands|understood|aware|accepts |that he|she|there could|may|might|can
      - can|could|may|might|would |eventually|potentially|also lead|progress to
      - can|could|may|might|would |eventually|potentially|also result in
      - can |also cause
      - can|may|might|could make|give you
      - will|would |likely|probably develop
      # What nearly happened, or was feared.
      - as if|though he|she|i|they is|am|was|were going to
      - like|thought|thinks|felt|feels|feared|afraid|scared|worried|sure|that he|she|i|they is|am|was|were going to
      - feel|feels|felt|feeling|sensation like he|she|i|they might|may|would|could|will
      - feel|feels|felt|feeling|sensation as if|though he|she|i|they might|may|would|could|will
      - thought|feared|fears|afraid|scared|frightened|worried |that he|she|i|they would|will
      - as if|though about|going to
      - thought|feared|afraid|scared|worried |that he|she|i might
      - came|come|comes close to
    # The cue is its own finding.
    itself:
      - nearly|almost fainted|fell|fallen|collapsed|vomited|choked|drowned|died|arrested|tripped|seized
      - nearly|almost passed|blacked out
      - nearly|almost lost consciousness
      - near fall|falls|faint|collapse
    # What follows in the whole sentence, whose list is often long and holds verbs.
    sentence:
      - risks
      - cardiac|cardiovascular|coronary|cv|vascular risks of|associated|were|was
      - risk of |the|this procedure|surgery|operation|anesthesia|anaesthesia
      - risk and|, benefit|benefits
      - risk|complications |may|can|could include|includes
      - possible|potential complications|risks
      - possible|potential|common side|adverse effects
      - complications such as
      - complications i.e.|e.g.
      - alternatives |available |, and complications
      - complications which|that may|might|can|could occur|arise
      - risk factors such as
      - side|adverse effects such as
      - side|adverse effects including
      - understands|understood|accepts|accepted|discussed|explained |the|a possibility|chance of
      - consent |was obtained after discussing|explaining|reviewing|discussion|explanation
      - but |are|is|were not limited to
      - consent |was obtained after|following a discussion|explanation
      - if any of the following
    subject:
      - can|may|might|could |also occur|develop|arise|recur|ensue|result|follow
      - was|were discussed|explained|listed|mentioned as |a|possible|potential risk|risks|complication|complications
      - is|are a|an| possible|potential|known|rare complication|complications|risk|risks
      - to watch|look |out for was|were|are|is
      - should|would prompt|warrant|trigger
      - should|must be reported
    # The words in the gap: "should bleeding recur".
    frame:
      - should ... occur|recur|develop|arise|appear|return|worsen|persist
      - keep|stop|keeps|stops ... forming|developing|recurring|happening|returning
      - when|whenever|once ... develops|occurs|recurs|arises
      - signs|symptoms of ... reviewed|discussed|explained|taught
      - educated|instructed on|about ... symptoms|signs|management
    # The rest of the clause after the gap: "hold metoprolol for bradycardia".
    linked:
      - call|notify|contact|page|alert|return|seek ... any
      - come back ... any
      - go|proceed ... any
      - call|return ... when|whenever
      - hold|withhold|observe|watch|seek ... for
      - keep an eye ... for
      - follow|trend lfts|labs|levels|cbc|inr|creatinine|electrolytes ... for
      - teaching|education ... signs|symptoms
      - take|use ... onset
      - prn|prophylactic|prophylactically|prophylaxis|vaccine|vaccinated ... for|against
    # What a "for" before it introduces: "morphine for pain as needed".
    purpose:
      - as|when|if needed|required
      - prn|p.r.n.
    # Its whole clause, on both sides.
    around:
      - if|should|when it|this|they|these occur|occurs|develop|develops|arise|arises|happens
    # The name just before it: "DVT prophylaxis".
    name:
      - prophylaxis|prophylactic|ppx|prevention|precaution|precautions|risk|screening|surveillance|prophylactics
      - vaccine|vaccines|vaccination|vaccinations|immunization|immunizations|immunisation|shot|shots|booster|jab|toxoid
      - exposure|education|awareness
    pseudo:
      - as|even if
      # These are the patient's own risk factors.
      - cardiac|cardiovascular|coronary|cv|cad|cvd|chd|vascular|atherosclerotic|stroke|vte risks
      - available for review|comparison|follow|followup|questions
      - medicated|treated with prn
      - received|required|requested|gave|needed prn
      - if not
      - if necessary|possible|indicated|tolerated|so|anything|desired
      - risk factors include|includes|are|were
      - return |to |clinic|office for follow|followup|a|an|repeat|recheck|further|routine|his|her|evaluation|removal
    ends:
      - given|include|includes|despite
      - when he|she|i had
      - because of
      - due|secondary|owing|related to
      - r/t|d/t|2/2
      - in the setting|context of
      - in view|light of
    spares: [his, her, their, "patient's", "the patient's", known]
