from importlib import metadata


def version() -> str:
    try:
        return metadata.version("memsteward")
    except metadata.PackageNotFoundError:
        return "(a checkout that is not installed)"
