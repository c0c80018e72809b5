// Stands in for cocos2d-x, so that an export can be compiled: the names and signatures that it uses, with nothing behind them.
#include <string>

#if COCOS2D_VERSION < 0x00040000
enum { GL_ONE, GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ONE_MINUS_SRC_COLOR };
#endif

namespace cocos2d {
#if COCOS2D_VERSION < 0x00040000
struct BlendFunc { unsigned src, dst; };
#else
namespace backend { enum class BlendFactor { ONE, DST_COLOR, ONE_MINUS_SRC_ALPHA, ONE_MINUS_SRC_COLOR }; }
struct BlendFunc { backend::BlendFactor src, dst; };
#endif
struct Vec2 { Vec2(float, float); static const Vec2 ZERO; };
struct Vec3 { Vec3(float, float, float); };
struct Size { Size(float, float); };
struct Rect { Rect(float, float, float, float); };
struct Quaternion { Quaternion(float, float, float, float); };
struct Color3B { Color3B(unsigned char, unsigned char, unsigned char); };
struct Texture2D { void setAliasTexParameters(); };
enum class TextHAlignment { LEFT, CENTER, RIGHT };

struct Node {
    static Node* create();
    void addChild(Node*), addChild(Node*, int), setName(const std::string&), setTag(int), setVisible(bool);
    void setPosition(const Vec2&), setPositionZ(float), setContentSize(const Size&), setGlobalZOrder(float);
    void setAnchorPoint(const Vec2&), setIgnoreAnchorPointForPosition(bool);
    void setScale(float, float), setScaleZ(float), setSkewX(float), setSkewY(float);
    void setRotation(float), setRotationSkewX(float), setRotationSkewY(float);
    void setRotation3D(const Vec3&), setRotationQuat(const Quaternion&);
    void setColor(const Color3B&), setOpacity(unsigned char), setCascadeColorEnabled(bool), setCascadeOpacityEnabled(bool);
};
// It hides the plain addChild, which the engine refuses at run time.
struct ParallaxNode : Node {
    static ParallaxNode* create();
    void addChild(Node*, int, const Vec2&, const Vec2&);
};
struct Sprite : Node {
    static Sprite *create(), *create(const std::string&), *create(const std::string&, const Rect&);
    void setTextureRect(const Rect&), setBlendFunc(const BlendFunc&);
    Texture2D* getTexture();
};
struct Label : Node {
    static Label* createWithSystemFont(const std::string&, const std::string&, float, const Size&, TextHAlignment);
};
}
