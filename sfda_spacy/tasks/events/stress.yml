# Wording for the stress tests. evaluation/stress/shared.yml explains the notation.

# Each word comes twice: as something done, and as a thing or a quality.
sentences:
  - The (porter|cook|visitor) [EVENT painted] the (gate|shelf|bench).
  - A painted (gate|shelf|bench) beside the (shed|stairs).
  - The (driver|clerk|child) [EVENT folded] the (map|sheet|towel).
  - A folded (map|sheet|towel) on the (desk|floor).
  - The (gardener|neighbour|guard) [EVENT cut] the (rope|wire|hedge).
  - A bowl of cut glass on the (desk|shelf|table).
  - The (clerk|guard|cook) [EVENT left] the (room|yard|kitchen).
  - The left (drawer|door|window) of the (shed|van).
  - The (child|driver|visitor) [EVENT saw] a (fox|heron|van).
  - A rusty saw under the (bench|stairs|shelf).
actions:
  - ", and the (porter|cook|clerk) [EVENT dropped] a (tray|key|cup)"
  - ", and a (visitor|neighbour) [EVENT knocked] on the (door|window)"
  - ", and the (driver|guard) [EVENT opened] the (gate|van) and [EVENT waved]"
  - ", and then the (lamp|ladder|vase) [EVENT fell] to the floor"
things:
  - (room 4|desk 12|shelf 9), second floor, north wing
  - the (green|brown|grey) folder beside the stairs
  - a wooden (bench|table|chair) in the main building
  - page (3|17|40), left margin, (blue|black) ink
