# Common abbreviations of English clinical notes, each with its usual senses. Model-written.
# A semicolon divides senses, and a bar divides two names of one sense.
AAA: abdominal aortic aneurysm
abd: abdominal
ABG: arterial blood gas
abx: antibiotics
ACEI: ACE inhibitor | angiotensin converting enzyme inhibitor
ACL: anterior cruciate ligament
ACS: acute coronary syndrome
AD: Alzheimer's disease; atopic dermatitis; right ear; autosomal dominant
ADHD: attention deficit hyperactivity disorder
ADL: activities of daily living
AF: atrial fibrillation; anterior fontanelle; amniotic fluid
AFib: atrial fibrillation
AI: aortic insufficiency | aortic regurgitation; adrenal insufficiency
AICD: implantable cardioverter defibrillator
AIDS: acquired immunodeficiency syndrome
AKA: above knee amputation; also known as
AKI: acute kidney injury | acute renal failure
ALL: acute lymphoblastic leukemia; allergies
ALS: amyotrophic lateral sclerosis; advanced life support
AMD: age-related macular degeneration
AMI: acute myocardial infarction
AML: acute myeloid leukemia
AMS: altered mental status
AR: aortic regurgitation; allergic rhinitis; autosomal recessive
ARB: angiotensin receptor blocker
ARDS: acute respiratory distress syndrome
ARF: acute renal failure | acute kidney injury; acute respiratory failure
AS: aortic stenosis; ankylosing spondylitis; left ear
ASA: aspirin; American Society of Anesthesiologists class
ASCVD: atherosclerotic cardiovascular disease
ASD: atrial septal defect; autism spectrum disorder
ATN: acute tubular necrosis
AVM: arteriovenous malformation
AVN: avascular necrosis; atrioventricular node
AVR: aortic valve replacement
BCC: basal cell carcinoma
BKA: below knee amputation
BM: bowel movement; bone marrow
BMI: body mass index
BP: blood pressure
BPD: bronchopulmonary dysplasia; borderline personality disorder; biparietal diameter
BPH: benign prostatic hyperplasia | benign prostatic hypertrophy
BPPV: benign paroxysmal positional vertigo
BRBPR: bright red blood per rectum | rectal bleeding
BUN: blood urea nitrogen
CA: cancer | carcinoma; calcium; California
CABG: coronary artery bypass graft | coronary artery bypass grafting
CAD: coronary artery disease; computer-aided detection
CAP: community-acquired pneumonia; capsule
CBC: complete blood count
CCF: congestive cardiac failure | heart failure
CDH: congenital diaphragmatic hernia
CEA: carotid endarterectomy; carcinoembryonic antigen
CF: cystic fibrosis
CHD: congenital heart disease; coronary heart disease
CHF: congestive heart failure
CKD: chronic kidney disease
CLL: chronic lymphocytic leukemia
CML: chronic myeloid leukemia
CMV: cytomegalovirus
CNS: central nervous system
COPD: chronic obstructive pulmonary disease
CP: chest pain; cerebral palsy; costophrenic
CPAP: continuous positive airway pressure
CPK: creatine phosphokinase | creatine kinase
CK: creatine kinase | creatine phosphokinase; cytokeratin
CPR: cardiopulmonary resuscitation
CRC: colorectal cancer
CRF: chronic renal failure | chronic kidney disease
CRI: chronic renal insufficiency | chronic kidney disease
CRP: C-reactive protein
CSF: cerebrospinal fluid
CT: computed tomography; chest tube
CTS: carpal tunnel syndrome
CVA: cerebrovascular accident | stroke; costovertebral angle
CVC: central venous catheter
CVD: cardiovascular disease
CXR: chest x-ray
DCIS: ductal carcinoma in situ
DCM: dilated cardiomyopathy
DD: developmental delay; differential diagnosis
DDD: degenerative disc disease; dual chamber pacing
DI: diabetes insipidus
DIC: disseminated intravascular coagulation
DJD: degenerative joint disease | osteoarthritis
DKA: diabetic ketoacidosis
DM: diabetes mellitus | diabetes; dermatomyositis
DM1: type 1 diabetes mellitus | type 1 diabetes
DM2: type 2 diabetes mellitus | type 2 diabetes
DMII: type 2 diabetes mellitus | type 2 diabetes
DNR: do not resuscitate
DOAC: direct oral anticoagulant
DOE: dyspnea on exertion
DTR: deep tendon reflex
DVT: deep vein thrombosis | deep venous thrombosis
EBV: Epstein-Barr virus
ECG: electrocardiogram
ED: emergency department; erectile dysfunction
EEG: electroencephalogram
EF: ejection fraction
EGD: esophagogastroduodenoscopy | upper endoscopy
EKG: electrocardiogram
EMG: electromyography
ERCP: endoscopic retrograde cholangiopancreatography
ESLD: end-stage liver disease
ESR: erythrocyte sedimentation rate
ESRD: end-stage renal disease | end-stage kidney disease
ETOH: alcohol
ETT: endotracheal tube; exercise tolerance test
FTT: failure to thrive
FUO: fever of unknown origin
fx: fracture
GAD: generalized anxiety disorder; glutamic acid decarboxylase
GBM: glioblastoma; glomerular basement membrane
GBS: Guillain-Barre syndrome; group B streptococcus
GCA: giant cell arteritis
GDM: gestational diabetes
GERD: gastroesophageal reflux disease | gastroesophageal reflux
GFR: glomerular filtration rate
GI: gastrointestinal
GIB: gastrointestinal bleeding
GORD: gastroesophageal reflux disease | gastroesophageal reflux
GSW: gunshot wound
GVHD: graft versus host disease
HA: headache; hyaluronic acid; hearing aid
HbA1c: hemoglobin A1c | glycated hemoglobin
HBP: high blood pressure | hypertension
HBV: hepatitis B
HCC: hepatocellular carcinoma
HCM: hypertrophic cardiomyopathy; health care maintenance
HCT: hematocrit
HCTZ: hydrochlorothiazide
HCV: hepatitis C
HD: hemodialysis; Huntington's disease; hospital day
HF: heart failure
HFpEF: heart failure with preserved ejection fraction
HFrEF: heart failure with reduced ejection fraction
Hgb: hemoglobin
HIE: hypoxic ischemic encephalopathy
HIT: heparin-induced thrombocytopenia
HIV: human immunodeficiency virus
HLD: hyperlipidemia
HOH: hard of hearing | hearing loss
HPV: human papillomavirus
HR: heart rate; hormone receptor; hour
HSM: hepatosplenomegaly; holosystolic murmur
HSV: herpes simplex virus
HTN: hypertension
IBD: inflammatory bowel disease
IBS: irritable bowel syndrome
ICD: implantable cardioverter defibrillator; International Classification of Diseases
ICH: intracerebral hemorrhage | intracranial hemorrhage
ICP: intracranial pressure
ICU: intensive care unit
ID: infectious disease; intellectual disability; identification
IDA: iron deficiency anemia
IDDM: insulin-dependent diabetes mellitus | type 1 diabetes
IHD: ischemic heart disease
ILD: interstitial lung disease
INR: international normalized ratio
IOP: intraocular pressure
IPF: idiopathic pulmonary fibrosis
ITP: immune thrombocytopenia | idiopathic thrombocytopenic purpura
IUD: intrauterine device
IUGR: intrauterine growth restriction | intrauterine growth retardation
IVC: inferior vena cava
IVDU: intravenous drug use
IVH: intraventricular hemorrhage
JVD: jugular venous distension
LAD: left anterior descending artery; lymphadenopathy; left axis deviation
LBBB: left bundle branch block
LBP: low back pain
LE: lower extremity; leukocyte esterase
LFT: liver function test
LLL: left lower lobe
LLQ: left lower quadrant
LMWH: low molecular weight heparin
LOC: loss of consciousness; level of consciousness
LP: lumbar puncture
LUL: left upper lobe
LUQ: left upper quadrant
LUTS: lower urinary tract symptoms
LV: left ventricular
LVEF: left ventricular ejection fraction
LVH: left ventricular hypertrophy
MCI: mild cognitive impairment
MDD: major depressive disorder | major depression
MDS: myelodysplastic syndrome
mets: metastases; metabolic equivalents
MG: myasthenia gravis; milligram; magnesium
MI: myocardial infarction | heart attack
MM: multiple myeloma; mucous membranes; millimeter
MR: mitral regurgitation; magnetic resonance; mental retardation; medical record
MRI: magnetic resonance imaging
MRSA: methicillin-resistant Staphylococcus aureus
MS: multiple sclerosis; mental status; mitral stenosis; morphine sulfate; musculoskeletal
MTX: methotrexate
MVA: motor vehicle accident
MVC: motor vehicle collision | motor vehicle accident
MVP: mitral valve prolapse
MVR: mitral valve replacement
NAFLD: nonalcoholic fatty liver disease
NASH: nonalcoholic steatohepatitis
NEC: necrotizing enterocolitis; not elsewhere classified
NGT: nasogastric tube
NHL: non-Hodgkin lymphoma
NIDDM: non-insulin-dependent diabetes mellitus | type 2 diabetes
NOAC: direct oral anticoagulant
NPH: normal pressure hydrocephalus; isophane insulin
NSAID: nonsteroidal anti-inflammatory drug
NSCLC: non-small cell lung cancer
NSTEMI: non-ST elevation myocardial infarction
NTG: nitroglycerin
OA: osteoarthritis; occiput anterior
OCD: obsessive-compulsive disorder; osteochondritis dissecans
OCP: oral contraceptive
OM: otitis media; osteomyelitis; obtuse marginal artery
ORIF: open reduction and internal fixation
OSA: obstructive sleep apnea
PAD: peripheral arterial disease | peripheral artery disease
PAF: paroxysmal atrial fibrillation
PAH: pulmonary arterial hypertension
PBC: primary biliary cholangitis
PCI: percutaneous coronary intervention
PCOS: polycystic ovary syndrome
PCP: primary care physician; pneumocystis pneumonia; phencyclidine
PD: Parkinson's disease; peritoneal dialysis; progressive disease
PDA: patent ductus arteriosus; posterior descending artery
PE: pulmonary embolism; physical examination; pleural effusion; pressure equalization tube
PEG: percutaneous endoscopic gastrostomy; polyethylene glycol
PFO: patent foramen ovale
PFT: pulmonary function test
PICC: peripherally inserted central catheter
PID: pelvic inflammatory disease
PKD: polycystic kidney disease
PMR: polymyalgia rheumatica
PNA: pneumonia
PND: paroxysmal nocturnal dyspnea; postnasal drip
PPH: postpartum hemorrhage; primary pulmonary hypertension
PPI: proton pump inhibitor
PPM: permanent pacemaker
PSA: prostate-specific antigen
PT: physical therapy; prothrombin time; patient
PTCA: percutaneous transluminal coronary angioplasty
PTSD: post-traumatic stress disorder
PTX: pneumothorax
PUD: peptic ulcer disease
PVC: premature ventricular contraction
PVD: peripheral vascular disease; posterior vitreous detachment
RA: rheumatoid arthritis; room air; right atrium
RBBB: right bundle branch block
RBC: red blood cell
RCC: renal cell carcinoma
RDS: respiratory distress syndrome
RLL: right lower lobe
RLQ: right lower quadrant
RLS: restless legs syndrome
RML: right middle lobe
ROM: range of motion; rupture of membranes
ROP: retinopathy of prematurity
RRMS: relapsing-remitting multiple sclerosis
RSV: respiratory syncytial virus
RUL: right upper lobe
RUQ: right upper quadrant
RV: right ventricular; residual volume
RVH: right ventricular hypertrophy
SAH: subarachnoid hemorrhage
SBO: small bowel obstruction
SBP: systolic blood pressure; spontaneous bacterial peritonitis
SCC: squamous cell carcinoma
SCD: sickle cell disease; sequential compression device; sudden cardiac death
SCI: spinal cord injury
SCLC: small cell lung cancer
SDH: subdural hematoma
SGA: small for gestational age
SI: suicidal ideation; sacroiliac
SIADH: syndrome of inappropriate antidiuretic hormone secretion
SIRS: systemic inflammatory response syndrome
SJS: Stevens-Johnson syndrome
SLE: systemic lupus erythematosus | lupus; slit lamp examination
SNHL: sensorineural hearing loss
SOB: shortness of breath | dyspnea
SSRI: selective serotonin reuptake inhibitor
SSS: sick sinus syndrome
STD: sexually transmitted disease
STEMI: ST elevation myocardial infarction
STI: sexually transmitted infection
SVT: supraventricular tachycardia
sz: seizure
T1DM: type 1 diabetes mellitus | type 1 diabetes
T2D: type 2 diabetes mellitus | type 2 diabetes
T2DM: type 2 diabetes mellitus | type 2 diabetes
TAH: total abdominal hysterectomy
TAVR: transcatheter aortic valve replacement
TB: tuberculosis
TBI: traumatic brain injury
TEE: transesophageal echocardiogram
THA: total hip arthroplasty | total hip replacement
THR: total hip replacement | total hip arthroplasty
TIA: transient ischemic attack
TKA: total knee arthroplasty | total knee replacement
TKR: total knee replacement | total knee arthroplasty
TMJ: temporomandibular joint
TOF: tetralogy of Fallot; time of flight
TPN: total parenteral nutrition
TR: tricuspid regurgitation; repetition time
TSH: thyroid-stimulating hormone
TTE: transthoracic echocardiogram
TTP: thrombotic thrombocytopenic purpura; tender to palpation
TURP: transurethral resection of the prostate
UA: urinalysis; unstable angina; uric acid
UC: ulcerative colitis; urgent care
UE: upper extremity
UGIB: upper gastrointestinal bleeding
URI: upper respiratory infection | upper respiratory tract infection
URTI: upper respiratory tract infection | upper respiratory infection
UTI: urinary tract infection
VAP: ventilator-associated pneumonia
VF: ventricular fibrillation; visual field
VFib: ventricular fibrillation
VRE: vancomycin-resistant enterococcus
VSD: ventricular septal defect
VT: ventricular tachycardia; tidal volume
VTE: venous thromboembolism
VUR: vesicoureteral reflux
VZV: varicella zoster virus
WBC: white blood cell
WPW: Wolff-Parkinson-White syndrome
XRT: radiation therapy | radiotherapy
