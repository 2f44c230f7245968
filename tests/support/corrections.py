from survey.studies import mask_versions


def correct_mask(study, name, path):
    frame = study.frames.get(name=name)
    mask_versions.accept(frame, mask_versions.propose(frame, path, "mask.png", "test").id, "test")
