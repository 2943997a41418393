"""The base of every pydantic model in sift."""

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    # A cold start then pays only for the models that it uses.
    model_config = ConfigDict(defer_build=True)
