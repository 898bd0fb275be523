from scoring.models.events import Event
from scoring.models.items import Import, Item, ItemText, Response
from scoring.models.jobs import Chunk, Job, Worker
from scoring.models.opinions import OpinionModel, ResponseOpinion
from scoring.models.projects import Membership, Project, Role, User
from scoring.models.ratings import Code, Coverage, ErrorKind, ListedComment, Rating, Referral, VettedComment
from scoring.models.reports import BlindTurn, HeldOutTrial, Opening, ReportDefaults
from scoring.models.scores import Estimate, FinalScore, MachineScore, RubricVersion
from scoring.models.uploads import Staging, Upload, UploadPart
from scoring.models.viewings import Viewing

__all__ = [
    "BlindTurn", "Chunk", "Code", "Coverage", "ErrorKind", "Estimate", "Event", "FinalScore", "HeldOutTrial", "Import",
    "Item", "ItemText", "Job", "ListedComment", "MachineScore", "Membership", "Opening", "OpinionModel", "Project",
    "Rating", "Referral", "ReportDefaults", "Response", "ResponseOpinion", "Role", "RubricVersion", "Staging", "Upload",
    "UploadPart", "User", "VettedComment", "Viewing", "Worker",
]  # fmt: skip
