"""What a column's name says of it. The whole name must match: sex is a group, but sex_life is not."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache


class Kind(Enum):
    PERSON = auto()
    RATER = auto()
    TIME = auto()
    ITEM_NAME = auto()
    RESPONSE = auto()
    TASK = auto()
    SEX = auto()
    AGE = auto()
    GROUP = auto()
    TOTAL = auto()
    BACKGROUND = auto()


_SEXES = (
    "m f w male female man woman boy girl other non-binary männlich weiblich divers homme femme masculin féminin "
    "hombre mujer masculino femenino feminino maschio femmina vrouw kvinna kvinne kvinde mand mann"
)
SEXES = frozenset(_SEXES.split())
# Names are compared without accents. The languages are English, German, French, Spanish, Italian, Portuguese,
# Dutch, Swedish, Norwegian, Danish, Finnish and Polish.
_WHO = (
    "person|patient|participant|respondent|subject|subj|student|pupil|child|client|case|examinee|candidate"
    "|testee|proband(en)?|ratee|teilnehmer|patienten|personen|versuchsperson|vp|fall|schuler|sujet|eleve|personne"
    "|paciente|participante|sujeto|alumno|persona|paziente|soggetto|partecipante|aluno|deelnemer|leerling"
    "|deltagare|deltaker|deltager|pasient|elev|potilas|pacjent"
)
_NUMBER = "id|no|nr|num|number|nummer|numero|numer|code|kod|kode|codigo|codice"
_TAG = f"( ?({_NUMBER}|name|label))?"
_OF = f"((what (is|s) )?your |({_WHO}|parent|mother|father|baseline|[tw] \\d) (s )?)?"
_CODED = "( (code|coded|cat|category|group|level|type|status|id|m f|f m|[012] .*|(fe)?male( \\d.*)?))?"
_PATTERNS = {
    Kind.RATER: (
        f"(rater|judge|assessor|examiner|marker|grader|scorer|observer|reviewer|evaluator|therapist){_TAG}"
    ),
    Kind.TIME: (
        "(time( ?point)?|wave|visit|occasion|session|phase|period|round|week|month|follow ?up|pre ?post"
        f"|assessment|(redcap )?event|(mess)?zeitpunkt|visite|visita|meetmoment){_TAG}"
    ),
    Kind.ITEM_NAME: f"(item|question|variable|criterion|criteria|trait){_TAG}",
    Kind.RESPONSE: "(item )?(response|resp|answer|score|rating|value|result|correct|points|mark)",
    Kind.TASK: f"(task|prompt|essay|station|topic){_TAG}",
    Kind.SEX: (
        f"{_OF}(sex|gender|(is )?(fe)?male|woman|geschlecht|sexe|genre|sexo|genero|sesso|genere|kon|kjønn|køn"
        "|geslacht|sukupuoli|płec)"
        f"( at birth)?{_CODED}"
    ),
    Kind.AGE: (
        f"{_OF}(age|alter|edad|eta|idade|alder|leeftijd|ika|wiek)"
        "( (in |en |em |i )?(years?|yrs?|y|months?|mo|jahren?|monaten?|ans|annees|mois|anos|meses|anni|jaren|ar)"
        "| at .*)?|how old are you"
    ),
    Kind.GROUP: (
        f"{_OF}((age|study|treatment|dif|language) ?(group|grp|band|bracket|range|cat|category|arm)|group|grp|gruppe"
        "|groupe|grupo|gruppo|groep|grupp|arm|cohort|condition|treatment|site|cent(re|er)|clinic|hospital|ward|school|class"
        "|grade|country|region|language|ethnicity|race|nationality|diagnosis|dx|education|edu|educ|marital"
        "|married|employment|employed|occupation|income|ses|smoker|gmfcs|booklet|form|version|sample"
        "|department|dept|faculty|campus|profession|job (title|role)|religion|(study|school) year|year (of study|group)"
        "|(highest )?(level of education|educational (level|attainment)|qualification)|highest (education|degree)"
        f"|handedness|consent|finished|status){_CODED}"
    ),
    Kind.PERSON: (
        f"({_WHO}|record|row|serial|entry|user){_TAG}|([^ ]+ )?(id|identifier)|id (no|nr|number|code)"
        f"|[psu]id|uuid|mrn|vpn|index|unnamed 0|(full |first |last |sur|vor|nach)?name|(lfd )?({_NUMBER})"
        f"|({_NUMBER}|n)( d[eou]l?| di)? ({_WHO})|identifiant|identificador|identificativo|kennung|l[oø]pe?n(umme)?r"
        "|(pre)?nom|nombre|(cog)?nome|naam|namn|navn|nimi|nazwisko"
    ),
    Kind.TOTAL: (
        "([^ ]+ ){0,3}(total|tot|sum|mean|average|avg|subtotal|totalscore|sumscore|gesamt|summe)( score)?( \\d+)?"
        "|(total|sum|mean|raw|overall|final|scaled?|t|z) ?score( .*)?|raw|theta|measure|logit"
        "|percent(age|ile)?|([^ ]+ ){0,3}(somme|suma|soma|somma|summa|totale|totaal|totalt|yhteensa|razem)|som|moyenne"
        "|mittelwert|promedio|gemiddelde|(gesamt|summen|roh)(wert|score|punkte|punktzahl|summe)|(totaal|som)score"
        "|(total|sum)(poang|skar|skore)|kokonaispisteet"
    ),
    Kind.BACKGROUND: (
        "(fecha|data d[ei]) .*|fecha|data|([^ ]+ ){0,3}dato|[a-zø]*(datum|sdato)|paivamaara"
        "|(geburts|geboorte)(jahr|jaar)|fodelsear|fødselsar|annee( de naissance)?|ano de (nacimiento|nascimento)"
        "|([^ ]+ ){0,3}(date|datum|timestamp)|date .*|dob|yob|(birth ?)?year( of birth)?|(height|weight)( cm| kg)?"
        "|bmi|duration( .*)?|progress|(zip|post) ?(code)?|(sampl(e|ing)|case) weight"
        "|(any )?(other |further |additional )?comments?|notes?"
        "|filter|years (of|in) (service|experience|education|practice|post|job)|remarks?|e ?mail|phone|ip address"
    ),
}
_COMPILED = {kind: re.compile(pattern) for kind, pattern in _PATTERNS.items()}


@lru_cache(maxsize=1 << 15)
def kind_of(name: str) -> Kind | None:
    bare = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    plain = " ".join(re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare).casefold()))
    return next((kind for kind, pattern in _COMPILED.items() if pattern.fullmatch(plain)), None)


def series_of(name: str) -> str | None:
    """What numbered names have in common: "q" for Q1, q2 and Q3b."""
    found = re.match(r"(\D{0,20})\d", name)
    return found[1].casefold().strip(" _.-") if found else None
