"""The JSON of a glTF file, as far as it is used. Types are checked here; indices where they are followed."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, WrapValidator
from pydantic.alias_generators import to_camel

from warherd._characters import limits
from warherd._schema.errors import InputError

T = TypeVar("T")
Count = Annotated[int, Field(ge=0, lt=1 << 53)]
Number = Annotated[float, Field(ge=-limits.MAGNITUDE, le=limits.MAGNITUDE)]
Name = Annotated[
    str, BeforeValidator(lambda name: "" if name is None else str(name)[:200].encode(errors="replace").decode())
]
Many = Annotated[list[T], Field(fail_fast=True, max_length=500_000)]
Pair = tuple[Number, Number]
Triple = tuple[Number, Number, Number]
Quadruple = tuple[Number, Number, Number, Number]


class MalformedError(InputError):
    """A fault inside a model. The reader adds the file's name."""


def item(items: Sequence[T], index: int, what: str) -> T:
    if index >= len(items):
        raise MalformedError(f"refers to {what} {index}, which is out of range: there are {len(items)}")
    return items[index]


class _Object(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, allow_inf_nan=False, defer_build=True)


def _list(**constraints: Any) -> Any:
    return Field(default_factory=list, **constraints)


class Buffer(_Object):
    byte_length: Count
    uri: str | None = None


class Span(_Object):
    buffer: Count
    byte_length: Count
    byte_offset: Count = 0
    byte_stride: Count = 0


class Meshopt(Span):
    count: Count
    mode: Literal["ATTRIBUTES", "TRIANGLES", "INDICES"]
    filter: Literal["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"] = "NONE"


class ViewExtensions(_Object):
    meshopt: Meshopt | None = Field(
        None, validation_alias=AliasChoices("EXT_meshopt_compression", "KHR_meshopt_compression")
    )


class BufferView(Span):
    extensions: ViewExtensions | None = None

    @property
    def stored(self) -> Span:
        """Where its bytes are read from."""
        return (self.extensions and self.extensions.meshopt) or self


class SparseValues(_Object):
    buffer_view: Count
    byte_offset: Count = 0


class SparseIndices(SparseValues):
    component_type: Literal[5121, 5123, 5125]


class Sparse(_Object):
    count: Count
    indices: SparseIndices
    values: SparseValues


class Accessor(_Object):
    count: Count
    type: str
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126]
    buffer_view: Count | None = None
    byte_offset: Count = 0
    normalized: bool = False
    sparse: Sparse | None = None


class Image(_Object):
    uri: str | None = None
    buffer_view: Count | None = None


class Sampler(_Object):
    wrap_s: int = 10497
    wrap_t: int = 10497


class ImageChoice(_Object):
    source: Count | None = None


class TextureExtensions(_Object):
    webp: ImageChoice | None = Field(None, alias="EXT_texture_webp")


class Texture(ImageChoice):
    sampler: Count | None = None
    extensions: TextureExtensions | None = None


class TextureTransform(_Object):
    offset: Pair = (0, 0)
    rotation: Number = 0
    scale: Pair = (1, 1)
    tex_coord: Count | None = None


class TextureUseExtensions(_Object):
    transform: TextureTransform | None = Field(None, alias="KHR_texture_transform")


class TextureUse(_Object):
    index: Count
    tex_coord: Count = 0
    extensions: TextureUseExtensions | None = None


class MetallicRoughness(_Object):
    factor: Quadruple = Field((1, 1, 1, 1), alias="baseColorFactor")
    texture: TextureUse | None = Field(None, alias="baseColorTexture")


class SpecularGlossiness(_Object):
    factor: Quadruple = Field((1, 1, 1, 1), alias="diffuseFactor")
    texture: TextureUse | None = Field(None, alias="diffuseTexture")


class MaterialExtensions(_Object):
    glossy: SpecularGlossiness | None = Field(None, alias="KHR_materials_pbrSpecularGlossiness")


def _or_none(value: Any, validate: Callable[[Any], Any]) -> Any:
    try:
        return validate(value)
    except ValidationError:
        return None


class Material(_Object):
    pbr_metallic_roughness: MetallicRoughness | None = None
    alpha_mode: str = "OPAQUE"
    alpha_cutoff: Number = 0.5
    double_sided: bool = False
    # Few materials need these, so a fault in them must not refuse the model.
    emissive_factor: Annotated[Triple | None, WrapValidator(_or_none)] = None
    emissive_texture: Annotated[TextureUse | None, WrapValidator(_or_none)] = None
    extensions: MaterialExtensions | None = None

    @property
    def base(self) -> MetallicRoughness | SpecularGlossiness | None:
        return (self.extensions and self.extensions.glossy) or self.pbr_metallic_roughness

    @property
    def glow(self) -> MetallicRoughness | SpecularGlossiness | None:
        """A shadeless look is often exported as black that glows, and then this stands in for `base`."""
        base, factor = self.base, self.emissive_factor
        if base and not any(base.factor[:3]) and factor and any(factor):
            return base.model_copy(update={"factor": (*factor, base.factor[3]), "texture": self.emissive_texture})
        return None


class Draco(_Object):
    buffer_view: Count
    attributes: dict[str, Count]


class PrimitiveExtensions(_Object):
    draco: Draco | None = Field(None, alias="KHR_draco_mesh_compression")


class Primitive(_Object):
    attributes: dict[str, Count]
    indices: Count | None = None
    material: Count | None = None
    mode: Literal[0, 1, 2, 3, 4, 5, 6] = 4
    targets: Many[dict[str, Count]] = _list()
    extensions: PrimitiveExtensions | None = None


class Mesh(_Object):
    name: Name = ""
    primitives: Many[Primitive] = _list()
    weights: Many[Number] = _list()


class Node(_Object):
    name: Name = ""
    children: Many[Count] = _list()
    mesh: Count | None = None
    skin: Count | None = None
    translation: Triple = (0, 0, 0)
    rotation: Quadruple = (0, 0, 0, 1)
    scale: Triple = (1, 1, 1)
    matrix: Annotated[list[Number], Field(min_length=16, max_length=16)] | None = None
    weights: Many[Number] = _list()


class Skin(_Object):
    joints: Many[Count]
    inverse_bind_matrices: Count | None = None


class Scene(_Object):
    nodes: Many[Count] = _list()


class Target(_Object):
    node: Count | None = None
    path: str


class Channel(_Object):
    sampler: Count
    target: Target


class Curve(_Object):
    input: Count
    output: Count
    interpolation: Literal["STEP", "LINEAR", "CUBICSPLINE"] = "LINEAR"


class Animation(_Object):
    name: Name = ""
    channels: Many[Channel] = _list()
    samplers: Many[Curve] = _list()


class Bone(_Object):
    bone: str = ""  # VRM 0 lists its bones, and VRM 1 keys them
    node: int = -1


class Humanoid(_Object):
    human_bones: Many[Bone] | dict[str, Bone] = _list()


class Vrm(_Object):
    humanoid: Humanoid | None = None

    def bones(self) -> dict[str, int]:
        given = self.humanoid.human_bones if self.humanoid else []
        named = given.items() if isinstance(given, dict) else ((each.bone, each) for each in given)
        return {name: each.node for name, each in named if each.node >= 0}


class DocumentExtensions(_Object):
    vrm_0: Vrm | None = Field(None, alias="VRM")
    vrm_1: Vrm | None = Field(None, validation_alias=AliasChoices("VRMC_vrm", "VRMC_vrm_animation"))


class Resources(_Object):
    """The part that says which files a model needs. It is small, so a cached model is recognised quickly."""

    buffers: Many[Buffer] = _list()
    images: Many[Image] = _list()
    materials: Many[Material] = _list()
    textures: Many[Texture] = _list()

    def image_of(self, use: TextureUse) -> int | None:
        texture = item(self.textures, use.index, "texture")
        webp = texture.extensions and texture.extensions.webp
        return webp.source if webp and texture.source is None else texture.source


class Document(Resources):
    accessors: Many[Accessor] = _list()
    animations: Many[Animation] = _list()
    buffer_views: Many[BufferView] = _list()
    extensions: DocumentExtensions | None = None
    meshes: Many[Mesh] = _list()
    nodes: Many[Node] = _list()
    samplers: Many[Sampler] = _list()
    scene: Count = 0
    scenes: Many[Scene] = _list()
    skins: Many[Skin] = _list()
