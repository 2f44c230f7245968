"""The blocks of the page on which the results open."""

from survey.results.report.answer import figure, groups, sentences
from survey.results.report.answer.estimates import Estimates
from survey.results.report.blocks import Block, InterimBlock, TextBlock
from survey.results.report.paired.answer import QUESTIONS
from survey.results.study_analysis import StudyAnalysis


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def blocks(study: StudyAnalysis) -> list[Block]:
    estimates = Estimates(study)
    intervals = sentences.quoted_intervals(estimates)
    text = _paragraphs(
        sentences.who(study),
        sentences.found(estimates, intervals),
        sentences.conditions(study) if study.is_paired else groups.sentence(estimates),
        sentences.models(study),
    )
    title = QUESTIONS[study.uses.prompts] if study.is_paired else "What the study found"
    note = " ".join(filter(None, sentences.caveats(estimates, intervals)))
    return [TextBlock(title, text, note), figure.block(estimates, intervals)]


def quick(study: StudyAnalysis) -> list[Block]:
    text = _paragraphs(sentences.who(study), means := sentences.means(Estimates(study)))
    note = "Means alone: draw no conclusion until the intervals and tests have caught up." * bool(means)
    return [InterimBlock("The latest numbers", text, note)]
