"""What people call their columns, in English, French, German and Spanish."""

import re
from collections.abc import Sequence
from functools import lru_cache
from unicodedata import normalize

_LONGEST_NAME = 80
# Each role's names, the likeliest first. They are compared without case, accents, spaces or punctuation.
_NAMES = {
    "response": "response responses answer answers student_response student_answer student's_answer pupil_answer "
    "their_answer your_answer response_text answer_text essaytext essay text working their_working workings réponse "
    "réponses réponse_de_l'élève texte respuesta respuestas respuesta_del_alumno respuesta_del_estudiante texto "
    "antwort antworten schülerantwort antworttext actions",
    "response_id": "response_id answer_id id row_id id_réponse id_respuesta antwort_id",
    "student_id": "student_id student_number student_no pupil_id candidate_id candidate_number examinee_id learner_id "
    "user_id id_number id_élève numéro_d'élève numéro_étudiant numéro_d'identification matricule schüler_id "
    "schülernummer matrikelnummer id_nummer id_alumno id_estudiante id_del_estudiante número_de_id matrícula student "
    "pupil candidate examinee learner élève étudiant étudiante candidat schüler schülerin schüler/in teilnehmer "
    "alumno alumna alumno/a estudiante",
    "item": "item item_id question_id task_id task essayset question question_number question_no exercise exercice "
    "tâche aufgabe aufgabennummer frage pregunta ejercicio tarea",
    "score": "score human_score score1 sc1 rater1 mark marks grade points pts rating label note punkte punktzahl "
    "bewertung puntuación puntos puntaje nota calificación points_earned earned_points points_awarded marks_awarded "
    "mark_awarded teacher_score teacher_mark points_obtenus note_obtenue erreichte_punkte puntos_obtenidos",
    "score2": "score2 sc2 rater2 second_score note2 deuxième_note punkte2 zweitbewertung puntuación2 nota2",
    "language": "language lang locale user_language langue idioma lengua sprache",
    "spans": "spans highlights offsets",
    "title": "title titre titel título",
    "kind": "kind type typ art tipo",
    "min_score": "min_score min lowest_score note_minimale mindestpunktzahl puntuación_mínima",
    "max_score": "max_score max highest_score max_points max_marks out_of points_possible note_maximale barème "
    "höchstpunktzahl maximalpunktzahl max_punkte puntuación_máxima",
    "step": "step score_step pas schritt schrittweite paso",
    "prompt": "prompt question_text stem énoncé consigne aufgabentext aufgabenstellung fragetext enunciado",
    "stimulus": "stimulus passage lesetext pasaje",
    "model_answers": "model_answers model_answer correct_answers correct_answer right_answers right_answer "
    "correct_response sample_answers sample_answer expected_answer answer_key réponses_modèles réponse_modèle "
    "réponse_attendue réponse_correcte bonne_réponse musterlösungen musterlösung musterantwort richtige_antwort "
    "respuestas_modelo respuesta_modelo respuesta_correcta",
    "guide": "guide scoring_guide marking_guide mark_scheme marking_scheme rubric guide_de_correction "
    "consignes_de_correction erwartungshorizont bewertungshinweise kodieranweisung guía guía_de_corrección "
    "criterios_de_corrección rúbrica",
    "email": "email email_address mail student_email your_email recipient_email courriel adresse_e-mail adresse_mail "
    "adresse_de_courriel adresse_de_messagerie e-mail-adresse correo correo_electrónico dirección_de_correo "
    "dirección_de_correo_electrónico",
    "username": "username login user external_reference external_data_reference nom_d'utilisateur identifiant "
    "benutzername nutzername anmeldename usuario nombre_de_usuario",
    "name": "name name2 student_name pupil_name full_name your_name your_full_name what_is_your_name "
    "what's_your_name first_and_last_name nom nom_complet nom_et_prénom nom_prénom nom_de_l'élève "
    "schülername vor-_und_nachname vollständiger_name nombre nombre_completo nombre_y_apellidos "
    "nombre_del_alumno nombre_del_estudiante",
    "first_name": "first_name given_name forename recipient_first_name prénom vorname",
    "last_name": "last_name surname family_name recipient_last_name nom_de_famille nachname familienname apellido "
    "apellidos",
    "group": "class class_period period group section school teacher year year_group grade_level form gender sex age "
    "institution department classe groupe école établissement enseignant sexe klasse gruppe kurs schule lehrer "
    "geschlecht clase grupo curso escuela profesor sexo género edad your_class which_class_are_you_in "
    "what_class_are_you_in what_is_your_class",
    "attempt": "attempt attempt_number tentative versuch intento",
    "total": "total totals total_score total_points total_mark total_marks overall overall_score final_score "
    "final_grade sum average mean percent percentage result note_totale score_total total_des_points somme moyenne "
    "pourcentage summe gesamt gesamtpunktzahl gesamtpunkte durchschnitt prozent ergebnis puntuación_total "
    "total_de_puntos puntos_totales nombre_total_de_points nota_final suma promedio porcentaje",
    "time": "timestamp date time submitted started completed start_time completion_time start_date end_date duration "
    "horodateur horodatage heure_de_début heure_de_fin zeitstempel datum startzeit fertigstellungszeit marca_temporal "
    "fecha hora_de_inicio hora_de_finalización",
    "comment": "comment comments feedback notes remarks commentaire commentaires remarques kommentar bemerkung "
    "bemerkungen comentario comentarios observaciones teacher_comment teacher_comments appréciation",
}
STUDENT_ROLES = ("student_id", "email", "username", "name")
"""Those that can stand for the student, the best first."""
NUMBERED = (
    r"(?:q|qu|qn|question|item|task|problem|ex|exercise|exercice|f|frage|a|aufg|aufgabe|p|pregunta|ejercicio)"
    r"[ ._#-]{0,2}\d{1,3}(?:[._]\d{1,2})?(?: ?\([a-z]\)|[ _]part[ _][a-z]|[a-z])?"
)
"""A pattern for a question's number, such as Q1, Frage 2b or Question 3(a)."""
_IS_NUMBERED = re.compile(rf"{NUMBERED}(?![a-z\d])", re.IGNORECASE).match
_REMARK = re.compile(r"(?<=\w)\s*(?:\((?:[^()]*\d[^()]*|s|%)\)|/\s*\d[\d.,]*)\s*$")


def plain_name(name: str) -> str:
    """Its letters and digits alone, without an ending such as "(out of 2)"."""
    return "".join(filter(str.isalnum, normalize("NFKD", _REMARK.sub("", name).casefold())))


_RANKED = {plain_name(name): (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split())}


def role_of(name: str) -> str:
    """What a column of this name usually holds, or an empty string."""
    return _ranked(name)[0] if len(name) <= _LONGEST_NAME else ""


@lru_cache(maxsize=4096)
def _ranked(name: str) -> tuple[str, int]:
    return _RANKED.get(plain_name(name), ("", 0))


def places_of(role: str, header: Sequence[str]) -> list[int]:
    """The columns that may have this role, the likeliest first."""
    places = [place for place, name in enumerate(header) if role_of(name) == role]
    return sorted(places, key=lambda place: _ranked(header[place])[1])


def is_numbered(name: str) -> bool:
    """Whether it starts with a question's number."""
    return bool(_IS_NUMBERED(name.strip()))
