name: 日本語
order: 3

# Words that scale the digits before them, for comparing numbers between languages.
multipliers:
  千: 1000
  万: 10000
  百万: 1000000
  千万: 10000000
  億: 100000000

# The words of the theme.
labels:
  tagline: 表形式データのモデルを解釈するためのチュートリアルとレシピ。
  home: ホーム
  tutorials: チュートリアル
  tutorial: チュートリアル
  gallery: ギャラリー
  recipe: レシピ
  reference: リファレンス
  skip: 本文へ移動
  menu: メニュー
  sections: セクション
  contents: このページの内容
  language: 言語
  change_language: 言語を切り替える
  theme: ライトとダークを切り替える
  previous: 前へ
  next: 次へ
  search: 検索
  no_results: 該当するページはありません。
  search_failed: 検索インデックスを読み込めませんでした。再試行しています…
  copy: コードをコピー
  copied: コピーしました
  solution: 解答
  download: ノートブックをダウンロード
  install: インストール方法
  install_page: 'このページに必要なものをインストールします。'
  install_macos: macOS では、先に `brew install libomp` を実行してください。
  install_notebook: このノートブックを実行する前に、ライブラリと必要なパッケージをインストールしてください。
  online: このページをサイトで読む
  interactive: インタラクティブな図を読み込む
  interactive_failed: 図を読み込めませんでした。もう一度試す
  interactive_keys: 図はドラッグで回転できます。キーボードでは、矢印キーで回転、+ と - で拡大・縮小します。
  reset_view: 視点を戻す
  no_webgl: インタラクティブな図には WebGL が必要ですが、このブラウザでは利用できません。
  enlarge: 拡大
  enlarged: 拡大した図
  pan: ドラッグか矢印キーで移動できます。
  close: 閉じる
  example_names: names は例のデータ用の表示名です。自分のデータでは書き換えるか削除します
  sklearn_only: scikit-learn のみ
  used_in: この関数を使うレシピ
  simulated: 実際の家賃データをダウンロードできなかったため、このページはシミュレーションで生成した物件データから作られています。図や数値は実在の物件のものではありません。
  meaning: 意味
  source: このページのソース
  report: 誤りを報告する
  not_found: ページが見つかりません
  not_found_help: アドレスが間違っているか、ページが移動した可能性があります。上の検索やメニューからお探しください。
  licence: コードと文章は MIT ライセンスです。各データセットには、それぞれのクレジットと利用条件が適用されます。

# The questions of the gallery, in order.
groups:
  importance: どの特徴量が重要か
  effects: 特徴量は予測をどちらへ動かすか
  together: 特徴量を組み合わせるとどう効くか
  rows: 予測の理由や規則を知るには
  project: 自分のプロジェクトで使うには
