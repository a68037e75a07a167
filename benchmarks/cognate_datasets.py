"""The datasets on which cognate detection is scored."""

DEVELOPMENT = (
    "wichmannmixezoquean",
    "sidwellbahnaric",
    "walworthpolynesian",
    "savelyevturkic",
    "saenkoromance",
    "sagartst",
    "chaconcolumbian",
)
# Seven other families, fixed before any method was tried. No choice rests on their scores.
UNTUNED = (
    "birchallchapacuran",
    "crossandean",
    "felekesemitic",
    "galuciotupi",
    "oskolskayatungusic",
    "starostinhmongmien",
    "syrjaenenuralic",
)
